;;; hipls-unnamed.el --- Serve buffers that have no file  -*- lexical-binding: t -*-

;; SPDX-License-Identifier: MIT

;;; Commentary:

;; Eglot manages no buffer that lacks a file, so these go through the command line.

;;; Code:

(require 'flymake)
(require 'hipls-eglot)

(defun hipls-unnamed--filter (text statuses &rest arguments)
  "Return what hipls prints for TEXT if it exits with one of STATUSES.
ARGUMENTS are its command line."
  (let ((program (cadr (hipls-eglot-contact)))
        (coding-system-for-read 'utf-8-unix)
        (coding-system-for-write 'utf-8-unix))
    (with-temp-buffer
      (and (memq (apply #'call-process-region text nil program nil '(t nil) nil arguments) statuses)
           (buffer-string)))))

(defun hipls-unnamed-port (fixes beg end)
  "Return the port of the text from BEG to END.  FIXES is \"safe\" or \"all\"."
  (or (hipls-unnamed--filter (buffer-substring-no-properties beg end) '(0) "port" "--fixes" fixes "-")
      (user-error "The port failed; save this buffer to see why")))

(defun hipls-unnamed--position (line column)
  "Return the position at LINE and the byte COLUMN, which count from 1."
  (goto-char (point-min))
  (forward-line (1- line))
  (or (byte-to-position (+ (position-bytes (point)) column -1)) (point-max)))

(defun hipls-unnamed--diagnostic (finding)
  "Return FINDING, as `hipls check' gives it, as a diagnostic of this buffer."
  (flymake-make-diagnostic
   (current-buffer)
   (hipls-unnamed--position (plist-get finding :line) (plist-get finding :column))
   (hipls-unnamed--position (plist-get finding :endLine) (plist-get finding :endColumn))
   (pcase (plist-get finding :severity) ("error" :error) ("warning" :warning) (_ :note))
   (format "hipls [%s]: %s" (plist-get finding :code) (plist-get finding :message))))

(defun hipls-unnamed--diagnostics ()
  "Return the findings of this whole buffer."
  (save-excursion
    (save-restriction
      (widen)
      (when-let* ((json (hipls-unnamed--filter (buffer-string) '(0 1) "check" "--format" "json" "-")))
        (mapcar #'hipls-unnamed--diagnostic
                (plist-get (json-parse-string json :object-type 'plist) :findings))))))

(defun hipls-unnamed-flymake (report &rest _)
  "Give the findings of a buffer that has no file to REPORT, for Flymake.
They take a few milliseconds, so this waits for them."
  (funcall report (and (hipls-eglot-command) (hipls-unnamed--diagnostics))))

(defun hipls-unnamed--stop ()
  "Leave Flymake to the server, now that this buffer has a file."
  (remove-hook 'after-set-visited-file-name-hook #'hipls-unnamed--stop t)
  (flymake-mode -1)
  (kill-local-variable 'flymake-diagnostic-functions))

(defun hipls-unnamed-check ()
  "Have Flymake mark the findings of this buffer until it gets a file."
  (setq-local flymake-diagnostic-functions '(hipls-unnamed-flymake))
  (add-hook 'after-set-visited-file-name-hook #'hipls-unnamed--stop -50 t)
  (flymake-mode))

(provide 'hipls-unnamed)
;;; hipls-unnamed.el ends here
