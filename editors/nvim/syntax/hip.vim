if exists('b:current_syntax')
  finish
endif

runtime! syntax/cuda.vim

syntax match hipType /\<hip\w\+_t\>/
syntax keyword hipConstant hipSuccess
syntax match hipConstant /\<hipError\u\w*\>/
syntax match hipConstant /\<hipMemcpy\(Host\|Device\)To\(Host\|Device\)\>/
highlight default link hipType Type
highlight default link hipConstant Constant

let b:current_syntax = 'hip'
