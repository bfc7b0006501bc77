hipls_layer(report USES tree protocol)
