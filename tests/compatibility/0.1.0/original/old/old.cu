void old() { cudaFree(0); }
