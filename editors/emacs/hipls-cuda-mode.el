;;; hipls-cuda-mode.el --- Major modes for CUDA and HIP  -*- lexical-binding: t -*-

;; SPDX-License-Identifier: MIT

;;; Commentary:

;; C++ mode with the words that CUDA and HIP add.  These modes come last in
;; `auto-mode-alist', so any other choice for the same files wins.

;;; Code:

(require 'cc-mode)

(defconst hipls-cuda-mode--qualifiers
  '("__global__" "__device__" "__host__" "__shared__" "__constant__" "__managed__"
    "__forceinline__" "__noinline__" "__restrict__" "__grid_constant__")
  "The qualifiers that may appear in a declaration.")

(defconst hipls-cuda-mode--keywords
  `((,(regexp-opt (cons "__launch_bounds__" hipls-cuda-mode--qualifiers) 'symbols)
     . 'font-lock-keyword-face)
    (,(regexp-opt '("threadIdx" "blockIdx" "blockDim" "gridDim" "warpSize") 'symbols)
     . 'font-lock-builtin-face)
    (,(rx symbol-start
          (or "dim3" (seq (or (seq (? "u") (or "char" "short" "int" "long")) "float" "double" "half")
                          (any "1-4")))
          symbol-end)
     . 'font-lock-type-face))
  "What to highlight beyond C++.")

;;;###autoload
(define-derived-mode hipls-cuda-mode c++-mode "CUDA"
  "Major mode for CUDA."
  (setq-local c-noise-macro-names hipls-cuda-mode--qualifiers)
  (setq-local c-noise-macro-with-parens-names '("__launch_bounds__"))
  (c-make-noise-macro-regexps)
  (font-lock-add-keywords nil hipls-cuda-mode--keywords))

;;;###autoload
(define-derived-mode hipls-hip-mode hipls-cuda-mode "HIP"
  "Major mode for HIP.")

;;;###autoload
(add-to-list 'auto-mode-alist '("\\.cuh?\\'" . hipls-cuda-mode) t)
;;;###autoload
(add-to-list 'auto-mode-alist '("\\.hip\\'" . hipls-hip-mode) t)

(provide 'hipls-cuda-mode)
;;; hipls-cuda-mode.el ends here
