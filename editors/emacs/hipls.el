;;; hipls.el --- Port CUDA to AMD's HIP  -*- lexical-binding: t -*-

;; Version: 0.1.0
;; Package-Requires: ((emacs "29.1") (eglot "1.17"))
;; Keywords: languages, tools, c
;; SPDX-License-Identifier: MIT

;;; Commentary:

;; The client of the hipls language server.  Open a CUDA file: Flymake marks
;; what needs porting, ElDoc names the HIP equivalent, and `eglot-code-actions'
;; offers the fixes.  `hipls-preview' shows the port in Ediff, `hipls-port'
;; applies it, and the HIP menu has the rest.

;;; Code:

(require 'compile)
(require 'hipls-cuda-mode)
(require 'hipls-eglot)
(require 'hipls-unnamed)

(autoload 'hipls-ediff "hipls-ediff")

;;;; Which buffers hipls takes

(defcustom hipls-attach t
  "Which buffers turn `hipls-mode' on by themselves.
Eglot runs one server for each buffer, so the others keep theirs."
  :type '(choice (const :tag "CUDA and HIP files, and C, C++ and build files that use either" t)
                 (const :tag "CUDA and HIP files only" gpu-files)
                 (const :tag "None" nil))
  :safe #'symbolp
  :group 'hipls)

(defconst hipls--mention
  (rx symbol-start
      (or (seq (or "cuda" "cublas" "cudnn" "cufft" "curand" "cusolver" "cusparse" "nccl" "nvrtc"
                   "nvtx" "hip" "hipblas" "hipfft" "hiprand" "hipsolver" "hipsparse")
               (or (any "A-Z") ".h" "_runtime" "_fp" "_v2" "/"))
          (seq (or "CUDA" "HIP") (or symbol-end "_" "Toolkit" "Extension"))
          (seq (or "CUdevice" "CUcontext" "CUresult" "CUstream" "__global__" "__device__" "__CUDACC__"
                   "__CUDA_ARCH__" "nvcc" "NVCC" "hipcc")
               symbol-end)))
  "What shows that a file uses CUDA or HIP.")

(defvar hipls--missing-server-was-named nil
  "Whether the user has been told that the server is missing.")

(defun hipls--mentions-gpu-p ()
  "Return non-nil if this buffer has a word of CUDA's or HIP's."
  (save-excursion
    (save-restriction
      (widen)
      (goto-char (point-min))
      (let ((case-fold-search nil))
        (re-search-forward hipls--mention nil t)))))

;;;###autoload
(defun hipls-turn-on ()
  "Turn `hipls-mode' on if `hipls-attach' asks for it in this buffer."
  (when (if (string-match-p "\\.\\(?:cuh?\\|hip\\)\\'" buffer-file-name)
            hipls-attach
          (and (eq hipls-attach t) (hipls--mentions-gpu-p)))
    (cond ((not (hipls-eglot-command))
           (unless hipls--missing-server-was-named
             (setq hipls--missing-server-was-named t)
             (display-warning 'hipls (hipls-eglot-how-to-get))))
          ;; Eglot manages no buffer in Fundamental mode.  The new mode leads here again.
          ((eq major-mode 'fundamental-mode) (prog-mode))
          ((derived-mode-p 'prog-mode 'text-mode) (hipls-mode)))))

;;;###autoload
(defun hipls-turn-on-unnamed ()
  "Mark the findings of this buffer, which has no file, unless told not to.
See `hipls-attach'."
  (when hipls-attach
    (hipls-unnamed-check)))

;;;###autoload
(progn
  ;; This is in the autoloads, so that other files load neither hipls nor Eglot.
  (defun hipls-consider-buffer ()
    "Turn hipls on in the buffers that it can port."
    (when (and buffer-file-name
               (string-match-p
                (rx (or (seq "." (or "cu" "cuh" "hip" "c" "cc" "cpp" "cxx" "h" "hh" "hpp" "hxx" "inl"
                                     "cppm" "ixx" "mpp" "cmake" "mk"))
                        (seq "/" (or "CMakeLists.txt" "Makefile" "makefile" "GNUmakefile" "setup.py")))
                    eos)
                buffer-file-name))
      (hipls-turn-on))
    ;; Not in hidden buffers and previews.
    (when (and (not buffer-file-name)
               (derived-mode-p 'hipls-cuda-mode 'cuda-mode)
               (not (string-match-p "\\`\\(?: \\|\\*HIP \\)" (buffer-name))))
      (hipls-turn-on-unnamed)))
  ;; Early, before Eglot hands the buffer to a server that already runs.
  (add-hook 'after-change-major-mode-hook #'hipls-consider-buffer -50)
  (add-hook 'after-set-visited-file-name-hook #'hipls-consider-buffer))

;;;; Talking to the server

(defun hipls--own-server ()
  "Return the server of this buffer, and hand the buffer to hipls if need be."
  (cond ((hipls-eglot-current-server))
        ((not buffer-file-name) (user-error "This buffer has no file; save it first"))
        ((not (derived-mode-p 'prog-mode 'text-mode)) (user-error "This is not a source or build file"))
        (t (hipls-eglot-contact)
           (hipls-mode)
           (hipls-eglot-connect))))

(defun hipls--server ()
  "Return a server for a command that is not about this buffer."
  (or (hipls-eglot-current-server)
      (and (not (bound-and-true-p hipls-mode))
           (cl-find-if (lambda (server)
                         (file-in-directory-p default-directory (hipls-eglot-root server)))
                       (hipls-eglot-servers)))
      (if buffer-file-name (hipls--own-server) (user-error "Open a file of the project first"))))

(defun hipls--request (method &rest params)
  "Return the server's answer to METHOD with the plist PARAMS."
  (hipls-eglot-request (hipls--server) method params))

(defun hipls--execute (command &rest argument)
  "Return the result of the server's COMMAND with the plist ARGUMENT.
Quitting cancels the command."
  (let ((server (hipls--server))
        (token (symbol-name (gensym "emacs-"))))
    (condition-case nil
        (hipls--request :workspace/executeCommand :workDoneToken token
                        :command command :arguments (vector (or argument (make-hash-table))))
      (quit (jsonrpc-notify server :window/workDoneProgress/cancel (list :token token))
            (signal 'quit nil)))))

(defun hipls--here ()
  "Return the parameters that name point, or nil if hipls lacks this buffer."
  (hipls--server)
  (and (hipls-eglot-current-server)
       (list :textDocument (hipls-eglot-document) :position (hipls-eglot-position (point)))))

;;;; Porting

(defun hipls--fixes (all)
  "Return the server's word for ALL fixes, or for the safe ones."
  (if all "all" "safe"))

;;;###autoload
(defun hipls-port (&optional all beg end)
  "Port this file to HIP, or the text from BEG to END.
Interactively, that is the region if it is active.  With ALL, the prefix
argument, also apply the fixes that need a review."
  (interactive (list current-prefix-arg (use-region-beginning) (use-region-end)))
  (if (not buffer-file-name)
      (let ((ported (hipls-unnamed-port (hipls--fixes all) (or beg (point-min)) (or end (point-max)))))
        (replace-region-contents (or beg (point-min)) (or end (point-max)) (lambda () ported))
        (when (eq major-mode 'fundamental-mode)
          (hipls-hip-mode))
        (message "Ported."))
    (hipls--own-server)
    (let ((range (and beg `(:range (:start ,(hipls-eglot-position beg) :end ,(hipls-eglot-position end))))))
      (message "%s" (plist-get (apply #'hipls--execute "hipls.portFile" :fixes (hipls--fixes all)
                                      (append (hipls-eglot-document) range))
                               :message)))))

(defun hipls--save-as-is ()
  "Save this buffer, with no formatter and no added newline."
  (let ((before-save-hook nil)
        (require-final-newline nil)
        (make-backup-files nil)
        (save-silently t))
    (save-buffer)))

(defun hipls--revert-changed (root)
  "Revert the unmodified buffers below ROOT whose files have changed."
  (dolist (buffer (buffer-list))
    (with-current-buffer buffer
      (when (and buffer-file-name (not (buffer-modified-p)) (not (verify-visited-file-modtime))
                 (file-exists-p buffer-file-name) (file-in-directory-p buffer-file-name root))
        (revert-buffer t t t)))))

(defun hipls--change-files (save-p command &rest argument)
  "Run the server's COMMAND with ARGUMENT, and bring buffers and files into step.
SAVE-P is called with each edited buffer, and says whether to save it."
  (let* ((root (hipls-eglot-root (hipls--server)))
         (other-p (lambda ()
                    (and buffer-file-name
                         (not (hipls-eglot-current-server))
                         (file-in-directory-p buffer-file-name root)))))
    ;; The server knows the buffers of other servers by their files alone.
    (save-some-buffers nil other-p)
    (let ((result (apply #'hipls--execute command argument)))
      (when (plist-get result :unsaved)
        (unless (y-or-n-p (format "%s Go on? " (plist-get result :message)))
          (user-error "Nothing was ported"))
        (setq result (hipls--execute command)))
      (seq-doseq (uri (plist-get result :uris))
        (when-let* ((buffer (find-buffer-visiting (hipls-eglot-file-name uri)))
                    ((funcall save-p buffer)))
          (with-current-buffer buffer (hipls--save-as-is))))
      (hipls--revert-changed root)
      (message "%s" (plist-get result :message)))))

;;;###autoload
(defun hipls-port-workspace ()
  "Port and save every source and build file of the project.
Ask first: for a file outside a project, that may be the home folder."
  (interactive)
  (when (y-or-n-p (format "Port and save every file in %s? "
                          (abbreviate-file-name (hipls-eglot-root (hipls--server)))))
    (hipls--change-files #'always "hipls.portWorkspace" :ifSaved t)))

(defun hipls-undo ()
  "Undo the last port, of a file or of the workspace."
  (interactive)
  (let ((unsaved (seq-filter #'buffer-modified-p (buffer-list))))
    (hipls--change-files (lambda (buffer) (not (memq buffer unsaved))) "hipls.undo")))

;;;###autoload
(defun hipls-preview (&optional all)
  "Compare this buffer with its port in Ediff, side by side, from point on.
Type \"b\" there to take one change.  With ALL, the prefix argument,
include the fixes that need a review."
  (interactive "P")
  (let ((text (if buffer-file-name
                  (plist-get (hipls-eglot-request (hipls--own-server) :hipls/preview
                                                  (list :textDocument (hipls-eglot-document)
                                                        :fixes (hipls--fixes all)))
                             :text)
                (hipls-unnamed-port (hipls--fixes all) (point-min) (point-max)))))
    (when (equal text (buffer-string))
      (user-error "A port would change nothing here"))
    (hipls-ediff text (if (eq major-mode 'hipls-cuda-mode) #'hipls-hip-mode major-mode))))

;;;; What is left

(defun hipls--visit (location)
  "Go to LOCATION, a plist with a URI and a range."
  (push-mark nil t)
  (find-file (hipls-eglot-file-name (plist-get location :uri)))
  (hipls--own-server)
  (widen)
  (goto-char (car (eglot-range-region (plist-get location :range)))))

(defun hipls--go-to-finding (direction)
  "Go to the finding that the plist DIRECTION picks, and say what it is."
  (let ((finding (or (apply #'hipls--request :hipls/nextFinding (append (hipls--here) direction))
                     (user-error "Nothing is left to review or to port by hand"))))
    (hipls--visit finding)
    (message "%s [%s]" (plist-get finding :message) (plist-get finding :code))))

(defun hipls-next-finding ()
  "Go to the next finding with no safe fix, in this file or another."
  (interactive)
  (hipls--go-to-finding nil))

(defun hipls-previous-finding ()
  "Go to the previous finding with no safe fix."
  (interactive)
  (hipls--go-to-finding '(:backward t)))

(defun hipls--list (title findings)
  "Show FINDINGS under TITLE, for `next-error'."
  (let ((root (hipls-eglot-root (hipls--server)))
        (inhibit-read-only t))
    (with-current-buffer (get-buffer-create "*hipls findings*")
      (erase-buffer)
      (setq default-directory root)
      (insert title "\n\n")
      (seq-doseq (finding findings)
        (let ((start (plist-get (plist-get finding :range) :start)))
          (insert (format "%s:%d:%d: %s: %s [%s]\n"
                          (file-relative-name (hipls-eglot-file-name (plist-get finding :uri)))
                          (1+ (plist-get start :line)) (1+ (plist-get start :character))
                          (pcase (plist-get finding :severity) (1 "error") (2 "warning") (_ "note"))
                          (plist-get finding :message) (plist-get finding :code)))))
      (compilation-mode "Findings")
      (setq-local compilation-error-screen-columns nil)
      (setq-local compilation-error-regexp-alist
                  '(("^\\(.+?\\):\\([0-9]+\\):\\([0-9]+\\): \\(?:error\\|\\(warning\\)\\|\\(note\\)\\)"
                     1 2 3 (4 . 5))))
      (goto-char (point-min))
      (setq next-error-last-buffer (current-buffer))
      (display-buffer (current-buffer)))))

(defun hipls-list-findings (&optional all)
  "List the project's findings with no safe fix, for `next-error'.
With ALL, the prefix argument, list those that a port fixes too."
  (interactive "P")
  (let ((findings (hipls--request :hipls/findings :all (if all t :json-false))))
    (when (seq-empty-p findings)
      (user-error "Nothing is left to review or to port by hand"))
    (hipls--list "What is left to port" findings)))

;;;###autoload
(defun hipls-build (arguments)
  "Port the project, build it with ARGUMENTS, and check its kernels.
This runs the project's own CMake or make files.  Quitting stops it."
  (interactive (list (read-string (format "Port %s and run its build, with arguments: "
                                          (abbreviate-file-name (hipls-eglot-root (hipls--server)))))))
  (let ((root (hipls-eglot-root (hipls--server))))
    (save-some-buffers nil (lambda () (and buffer-file-name (file-in-directory-p buffer-file-name root))))
    (let ((result (unwind-protect
                      (hipls--execute "hipls.portAndBuild" :trusted t
                                      :arguments (vconcat (split-string-and-unquote arguments)))
                    (hipls--revert-changed root))))
      (unless (seq-empty-p (plist-get result :findings))
        (hipls--list (plist-get result :message) (plist-get result :findings)))
      (message "%s" (plist-get result :message)))))

(defun hipls-compare (&optional original port noise)
  "Mark the first kernel whose results differ in the records ORIGINAL and PORT.
The command \"hipls record\" writes such files.  With a prefix argument,
also ask for NOISE, a second record of the original.  With a negative
one, or no ORIGINAL, remove the mark."
  (interactive (unless (< (prefix-numeric-value current-prefix-arg) 0)
                 (list (read-file-name "The original's record: " nil nil t)
                       (read-file-name "The port's record: " nil nil t)
                       (and current-prefix-arg
                            (read-file-name "A second record of the original: " nil nil t)))))
  (let* ((path (lambda (file) (if file (file-local-name (expand-file-name file)) "")))
         (result (hipls--execute "hipls.compare" :original (funcall path original)
                                 :port (funcall path port) :noise (funcall path noise))))
    (when-let* ((location (plist-get result :location)))
      (hipls--visit location))
    (message "%s" (plist-get result :message))))

;;;; Things to read

(defun hipls--show (text)
  "Show TEXT in a help window, with its Markdown as faces."
  (with-help-window "*hipls*"
    (with-current-buffer standard-output
      (insert text)
      (visual-line-mode)
      (pcase-dolist (`(,regexp . ,face) '(("^```.*\n\\(\\(?:.*\n\\)*?\\)```$" . font-lock-string-face)
                                          ("^#+ \\(.*\\)" . bold)
                                          ("\\*\\*\\([^*\n]+\\)\\*\\*" . bold)
                                          ("`\\([^`\n]+\\)`" . font-lock-constant-face)))
        (goto-char (point-min))
        (while (re-search-forward regexp nil t)
          (unless (get-text-property (match-beginning 0) 'face)
            (replace-match (propertize (match-string 1) 'face face) t t)))))))

(defun hipls-explain (&optional code)
  "Explain the finding on this line, or the rule CODE.
Ask for a rule if this line has no finding."
  (interactive)
  (let ((page (and (not code) (hipls--here) (apply #'hipls--request :hipls/explain (hipls--here)))))
    (unless (or page code)
      (setq code (completing-read "Explain rule: "
                                  (mapcar (lambda (rule) (plist-get rule :code)) (hipls--request :hipls/rules))
                                  nil t)))
    (hipls--show (plist-get (or page (hipls--request :hipls/explain :code code)) :markdown))))

;;;###autoload
(defun hipls-lookup (name)
  "Show the HIP equivalent of the CUDA NAME, or the reverse."
  (interactive (let ((symbol (thing-at-point 'symbol t)))
                 (list (read-string (format-prompt "Look up" symbol) nil nil symbol))))
  (hipls--show (plist-get (hipls--request :hipls/lookup :name name :format "plaintext") :text)))

;;;###autoload
(defun hipls-report ()
  "Open the project's porting report in a browser."
  (interactive)
  (let ((report (hipls--execute "hipls.report")))
    (browse-url (plist-get report :uri))
    (message "%s" (plist-get report :message))))

;;;###autoload
(defun hipls-doctor ()
  "Show what hipls found on this machine, and how to get what is missing."
  (interactive)
  (hipls--show (plist-get (apply #'hipls--execute "hipls.doctor" (plist-get (hipls--here) :textDocument))
                          :text)))

;;;; The target and the server

(defun hipls--read-target ()
  "Ask for GPUs and a ROCm version, and return them as a list."
  (let* ((targets (hipls--request :hipls/targets))
         (gpus (mapcar (lambda (gpu) (cons (plist-get gpu :name) (plist-get gpu :description)))
                       (plist-get targets :gpus)))
         (completion-extra-properties
          `(:annotation-function ,(lambda (name) (concat "  " (cdr (assoc name gpus)))))))
    (list (completing-read-multiple "GPUs (empty for the project's setting): " gpus)
          (completing-read "ROCm version (empty for the project's setting): "
                           (append (plist-get targets :rocmVersions) nil)))))

(defun hipls-choose-target (gpus version)
  "Port for GPUS and the ROCm VERSION until the server exits.
An empty choice returns to the project's setting."
  (interactive (hipls--read-target))
  (let ((status (hipls--execute "hipls.setTarget"
                                :arch (and gpus (vconcat gpus))
                                :rocmVersion (and (not (seq-empty-p version)) version))))
    (message "Porting for %s, ROCm %s"
             (mapconcat #'identity (plist-get status :arch) " and ") (plist-get status :rocmVersion))))

;;;###autoload
(defun hipls-restart ()
  "Start the server again."
  (interactive)
  (if-let* ((server (hipls-eglot-current-server)))
      (eglot-reconnect server)
    (hipls--own-server)))

;;;; The minor mode

;;;###autoload (autoload 'hipls-command-map "hipls" nil t 'keymap)
(defvar-keymap hipls-command-map
  :doc "The commands of hipls.  Bind this to a prefix key of your choice."
  :prefix 'hipls-command-map
  "f" #'hipls-port
  "w" #'hipls-port-workspace
  "b" #'hipls-build
  "c" #'hipls-compare
  "u" #'hipls-undo
  "v" #'hipls-preview
  "n" #'hipls-next-finding
  "p" #'hipls-previous-finding
  "l" #'hipls-list-findings
  "e" #'hipls-explain
  "k" #'hipls-lookup
  "t" #'hipls-choose-target
  "r" #'hipls-report
  "d" #'hipls-doctor)

(defvar-keymap hipls-mode-map
  :doc "The keymap of `hipls-mode', which holds only its menu.")

(easy-menu-define hipls-menu hipls-mode-map
  "The menu of `hipls-mode'."
  '("HIP"
    ["Preview the Port" hipls-preview]
    ["Port File or Region" hipls-port]
    ["Port Workspace" hipls-port-workspace]
    ["Port and Build..." hipls-build]
    ["Compare Two Recorded Runs..." hipls-compare]
    ["Undo the Last Port" hipls-undo]
    "--"
    ["Next Finding" hipls-next-finding]
    ["List Findings" hipls-list-findings]
    ["Fix This Finding..." eglot-code-actions]
    ["Explain This Finding" hipls-explain]
    ["Look Up a CUDA or HIP Name..." hipls-lookup]
    ["Open the Report" hipls-report]
    "--"
    ["Choose GPU and ROCm..." hipls-choose-target]
    ["Doctor" hipls-doctor]
    ["Restart the Server" hipls-restart]
    ["Customize" (customize-group 'hipls)]))

(defun hipls-status ()
  "Return what is left to port, for the mode line."
  (let* ((server (hipls-eglot-current-server))
         (status (and server (hipls-server-status server))))
    (if (eq (plist-get status :active) t)
        (format " HIP[%s]" (string-replace "%" "%%" (plist-get status :text)))
      "")))

;;;###autoload
(define-minor-mode hipls-mode
  "Let hipls be this buffer's language server.
Turn it off to give the buffer to another server, such as clangd."
  :lighter (:eval (hipls-status))
  :group 'hipls
  (if hipls-mode (hipls-eglot-take-buffer) (hipls-eglot-release-buffer)))

(provide 'hipls)
;;; hipls.el ends here
