# Sets VARIABLE to TEXT as a C string literal, with a line for each of its lines.
function(c_string variable text)
  string(REPLACE "\\" "\\\\" text "${text}")
  string(REPLACE "\"" "\\\"" text "${text}")
  string(REPLACE "?" "\\?" text "${text}")
  string(REPLACE "\n" "\\n\"\n\"" text "${text}")
  set(${variable} "\"${text}\"" PARENT_SCOPE)
endfunction()
