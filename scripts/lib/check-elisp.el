;;; check-elisp.el --- Byte-compile and checkdoc files  -*- lexical-binding: t; no-byte-compile: t -*-

;;; Commentary:

;; Load this in batch mode, with the files as arguments.  Any warning fails.

;;; Code:

(require 'bytecomp)
(require 'checkdoc)

(let* ((files (mapcar #'expand-file-name command-line-args-left))
       (compiled (make-temp-file "check-elisp"))
       (byte-compile-error-on-warn t)
       (byte-compile-dest-file-function (lambda (_file) compiled))
       (failed nil)
       (checkdoc-create-error-function
        (lambda (text start &rest _)
          (message "%s:%d: %s" buffer-file-name (line-number-at-pos start) text)
          (setq failed t)
          nil)))
  (dolist (file files)
    (let ((load-path (cons (file-name-directory file) load-path)))
      (unless (byte-compile-file file)
        (setq failed t)))
    (checkdoc-file file))
  (delete-file compiled)
  (kill-emacs (if failed 1 0)))

;;; check-elisp.el ends here
