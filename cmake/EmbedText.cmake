# Writes the file INPUT as the C string NAME, in OUTPUT. HEADER declares it.
file(READ "${INPUT}" bytes HEX)
string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
file(WRITE "${OUTPUT}" "#include \"${HEADER}\"\n\nconst char ${NAME}[] = \"${bytes}\";\n")
