;;; emacs-driver.el --- Let the tests look into Emacs  -*- lexical-binding: t; no-byte-compile: t -*-

;;; Commentary:

;; The init file of the Emacs that the tests drive.  It does nothing for hipls.

;;; Code:

(setq inhibit-startup-screen t
      make-backup-files nil
      auto-save-default nil
      eglot-autoreconnect t             ; by default, only after three seconds of life
      server-name (expand-file-name "socket" user-emacs-directory))
(tool-bar-mode -1)
(blink-cursor-mode -1)
(scroll-bar-mode -1)
(set-face-attribute 'default nil :family "DejaVu Sans Mono" :height 120)
(set-frame-size nil 119 25)
(set-frame-position nil 0 0)

(defun driver-eval (source)
  "Evaluate SOURCE in the selected window, and return its value as JSON.
Both are in Base64."
  (with-current-buffer (window-buffer)
    (let ((value (eval (read (decode-coding-string (base64-decode-string source) 'utf-8)) t)))
      (base64-encode-string (encode-coding-string (json-serialize (vector value) :null-object nil) 'utf-8) t))))

(defun driver-type (keys)
  "Put KEYS in the way of the command loop."
  (setq unread-command-events (append unread-command-events (listify-key-sequence keys))))

(defun driver-text (buffer)
  "Return the text of BUFFER, or nil if there is no such buffer."
  (and buffer (get-buffer buffer)
       (with-current-buffer buffer (buffer-substring-no-properties (point-min) (point-max)))))

(defun driver-place (position)
  "Return the line and column of POSITION, from 1."
  (save-excursion
    (goto-char position)
    (list (line-number-at-pos) (1+ (- position (pos-bol))))))

(defun driver-close-all ()
  "Close every server, comparison and file."
  (dolist (control (bound-and-true-p ediff-session-registry))
    (with-current-buffer control (ediff-really-quit nil)))
  (when (featurep 'eglot)
    (eglot-shutdown-all))
  (dolist (buffer (buffer-list))
    (with-current-buffer buffer
      (when (or buffer-file-name (string-match-p "\\`\\(?:\\*hipls\\|\\*Warnings\\|untitled\\)" (buffer-name)))
        (set-buffer-modified-p nil)
        (kill-buffer))))
  (delete-other-windows)
  (with-current-buffer (messages-buffer)
    (let ((inhibit-read-only t)) (erase-buffer))))

(server-start)

;;; emacs-driver.el ends here
