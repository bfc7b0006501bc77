;;; hipls-ediff.el --- Show a port in Ediff  -*- lexical-binding: t -*-

;; SPDX-License-Identifier: MIT

;;; Commentary:

;; A side-by-side Ediff session in the selected frame, which leaves no trace.

;;; Code:

(require 'ediff)

(defun hipls-ediff--buffer (text mode)
  "Return a new buffer that has TEXT in MODE, for this buffer's port."
  (with-current-buffer (generate-new-buffer (format "*HIP %s*" (buffer-name)))
    (insert text)
    (funcall mode)
    (set-buffer-modified-p nil)
    (setq buffer-read-only t
          truncate-lines t)
    (current-buffer)))

(defun hipls-ediff (text mode)
  "Compare this buffer with TEXT, shown in MODE.
Start at the change nearest point."
  (let* ((source (current-buffer))
         (position (point))
         (was-truncated truncate-lines)
         (windows (current-window-configuration))
         (ported (hipls-ediff--buffer text mode))
         (tidy (lambda ()
                 (kill-buffer ported)
                 (when (buffer-live-p source)
                   (with-current-buffer source (setq truncate-lines was-truncated)))
                 (set-window-configuration windows)))
         (ediff-split-window-function #'split-window-horizontally)
         (ediff-window-setup-function #'ediff-setup-windows-plain))
    (setq truncate-lines t)
    (ediff-buffers source ported
                   (list (lambda ()
                           (setq-local ediff-split-window-function #'split-window-horizontally)
                           (setq-local ediff-window-setup-function #'ediff-setup-windows-plain)
                           ;; Later, once Ediff has arranged the windows in its own way.
                           (add-hook 'ediff-quit-hook (lambda () (run-at-time 0 nil tidy)) nil t)
                           (ediff-jump-to-difference (ediff-diff-at-point 'A position)))))))

(provide 'hipls-ediff)
;;; hipls-ediff.el ends here
