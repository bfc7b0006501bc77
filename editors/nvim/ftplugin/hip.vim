" HIP is edited as CUDA is.
runtime! ftplugin/cuda.vim ftplugin/cuda.lua
runtime! ftplugin/cpp.vim ftplugin/cpp.lua
