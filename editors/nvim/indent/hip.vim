runtime! indent/cuda.vim
