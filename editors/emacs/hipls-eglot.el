;;; hipls-eglot.el --- The connection between hipls and Eglot  -*- lexical-binding: t -*-

;; SPDX-License-Identifier: MIT

;;; Commentary:

;; Eglot runs one server for each buffer, and picks it by project and major
;; mode.  A buffer that hipls takes tells Eglot, and Eglot alone, that it is in
;; a project of its own kind.  So clangd keeps the other buffers of the same
;; mode, whichever of the two started first.
;;
;; Every use of Eglot's private names is in this file.

;;; Code:

(require 'cl-lib)
(require 'eglot)
(require 'project)
(require 'url-util)

(defgroup hipls nil
  "Port CUDA to HIP."
  :group 'tools
  :prefix "hipls-")

(defclass hipls-server (eglot-lsp-server)
  ((status :initform nil :accessor hipls-server-status
           :documentation "The parameters of the last status notification."))
  :documentation "A connection to hipls.")

(defun hipls-eglot-current-server ()
  "Return the hipls server that manages this buffer, or nil."
  (and (eglot-managed-p)
       (cl-typep (eglot-current-server) 'hipls-server)
       (eglot-current-server)))

(defun hipls-eglot-buffers ()
  "Return the buffers that a hipls server manages."
  (cl-remove-if-not (lambda (buffer) (with-current-buffer buffer (hipls-eglot-current-server)))
                    (buffer-list)))

(defun hipls-eglot-servers ()
  "Return the hipls servers that manage a buffer."
  (cl-remove-duplicates
   (mapcar (lambda (buffer) (with-current-buffer buffer (eglot-current-server)))
           (hipls-eglot-buffers))))

;;;; Settings

(defun hipls-eglot--set-option (option value)
  "Set OPTION to VALUE, and tell the servers that run."
  (set-default option value)
  (mapc #'eglot-signal-didChangeConfiguration (hipls-eglot-servers)))

(defcustom hipls-server-command '("hipls")
  "The server's program and its arguments.
A `hipls' that is not on the variable `exec-path' is looked for in the
build folder of the checkout that this package was installed from."
  :type '(repeat string)
  :risky t)

(defcustom hipls-gpus nil
  "The GPUs to port for, such as \"gfx90a\".  If nil, .hipls.json decides."
  :type '(repeat string)
  :initialize #'custom-initialize-default
  :set #'hipls-eglot--set-option)

(defcustom hipls-rocm-version nil
  "The ROCm version to port for, such as \"6.4\".  If nil, .hipls.json decides."
  :type '(choice (const :tag "Use the project's setting" nil) string)
  :initialize #'custom-initialize-default
  :set #'hipls-eglot--set-option)

(defcustom hipls-renames nil
  "How to show the names that a port simply renames."
  :type '(choice (const :tag "Use the project's setting" nil)
                 (const :tag "As notes" information)
                 (const :tag "As hints" hint)
                 (const :tag "Not at all" off))
  :initialize #'custom-initialize-default
  :set #'hipls-eglot--set-option)

(defcustom hipls-settings nil
  "Other keys of .hipls.json, as a plist such as (:preview :json-false)."
  :type '(plist :value-type sexp)
  :initialize #'custom-initialize-default
  :set #'hipls-eglot--set-option)

(defun hipls-eglot--settings (others)
  "Return the options that are set as a plist, overridden by the plist OTHERS."
  (let ((settings (append (and hipls-gpus `(:arch ,(vconcat hipls-gpus)))
                          (and hipls-rocm-version `(:rocmVersion ,hipls-rocm-version))
                          (and hipls-renames `(:renames ,(symbol-name hipls-renames))))))
    (cl-loop for (key value) on (append hipls-settings others) by #'cddr
             do (setq settings (plist-put settings key value)))
    settings))

(cl-defmethod eglot-handle-request :around
  ((_server hipls-server) (_method (eql workspace/configuration)) &rest _params)
  "Add this package's options to `eglot-workspace-configuration'."
  (vconcat (mapcar #'hipls-eglot--settings (cl-call-next-method))))

(cl-defmethod eglot-client-capabilities :around ((_server hipls-server))
  "Ask for the status, and leave closed files to the server."
  (plist-put (cl-call-next-method) :experimental '(:hiplsStatus t :hiplsWriteClosedFiles t)))

(cl-defmethod eglot-handle-notification
  ((server hipls-server) (_method (eql hipls/status)) &rest status)
  "Keep the STATUS of SERVER for the mode line."
  (setf (hipls-server-status server) status)
  (force-mode-line-update t))

;;;; Finding the server

(defconst hipls-eglot--checkout
  (expand-file-name "../../" (file-name-directory (file-truename (or load-file-name default-directory))))
  "The root of the repository, if this package was installed from it.")

(defun hipls-eglot-command ()
  "Return the server's command line, or nil if its program is missing."
  (let ((program (car hipls-server-command))
        (built (expand-file-name "build/hipls" hipls-eglot--checkout)))
    (when-let* ((found (or (executable-find program t)
                           (and (equal program "hipls")
                                (not (file-remote-p default-directory))
                                (file-executable-p built)
                                built))))
      (cons found (cdr hipls-server-command)))))

(defun hipls-eglot-how-to-get ()
  "Return what to tell a user whose server is missing."
  (format "The server `%s' was not found: run `%s' in %s, or customize `hipls-server-command'"
          (car hipls-server-command) "cmake -S . -B build && cmake --build build"
          (if (file-exists-p (expand-file-name "CMakeLists.txt" hipls-eglot--checkout))
              (abbreviate-file-name hipls-eglot--checkout)
            "a clone of hipls")))

(defun hipls-eglot-contact (&optional _interactive _project)
  "Return hipls as a contact for `eglot-server-programs'."
  (cons 'hipls-server (or (hipls-eglot-command) (user-error "%s" (hipls-eglot-how-to-get)))))

;;;; Taking a buffer, and giving it back

(defconst hipls-eglot--uri-characters
  (let ((allowed (copy-sequence eglot--uri-path-allowed-chars)))
    (aset allowed ?% nil)
    allowed)
  "What a URI holds unescaped.  Eglot would leave a percent sign, too.")

(cl-defmethod eglot-workspace-folders :around ((_server hipls-server))
  "Escape a percent sign in the name of the project."
  (let ((eglot--uri-path-allowed-chars hipls-eglot--uri-characters))
    (cl-call-next-method)))

(defun hipls-eglot--project (directory)
  "Return the project that hipls serves around DIRECTORY, if Eglot is asking."
  (when (bound-and-true-p eglot-lsp-context)
    (let* ((eglot-lsp-context nil)
           (project (project-current nil directory)))
      (cons 'hipls (expand-file-name (or (locate-dominating-file directory ".hipls.json")
                                         (and project (project-root project))
                                         directory))))))

(cl-defmethod project-root ((project (head hipls)))
  "Return the folder of PROJECT."
  (cdr project))

(defun hipls-eglot-root (server)
  "Return the folder that SERVER serves."
  (project-root (eglot--project server)))

(cl-defmethod eglot-register-capability
  ((_server hipls-server) (_method (eql workspace/didChangeWatchedFiles)) _id &rest _params)
  "Do not list and watch every folder of the project: the server watches them.")

(defun hipls-eglot--leave-server ()
  "Take this buffer from the server that manages it, if there is one."
  (when (eglot-managed-p)
    (eglot--signal-textDocument/didClose)
    (eglot--managed-mode -1))
  (setq eglot--cached-server nil))

(defun hipls-eglot-take-buffer ()
  "Make hipls this buffer's server, from the end of the present command."
  (unless (hipls-eglot-current-server)
    (hipls-eglot--leave-server))
  (add-hook 'project-find-functions #'hipls-eglot--project -90 t)
  (setq-local eglot--uri-path-allowed-chars hipls-eglot--uri-characters)
  (setq-local eglot-server-programs
              '((((hipls-cuda-mode :language-id "cuda") (c-mode :language-id "c")
                  (c++-mode :language-id "cpp") (prog-mode :language-id "plaintext")
                  (text-mode :language-id "plaintext"))
                 . hipls-eglot-contact)))
  (add-hook 'post-command-hook #'hipls-eglot--connect-once 90 t))

(defun hipls-eglot--connect-once ()
  "Connect this buffer now that a command has ended in it."
  (remove-hook 'post-command-hook #'hipls-eglot--connect-once t)
  (with-demoted-errors "hipls: %S"
    ;; Otherwise Flymake shows nothing until another command has ended.
    (let ((this-command nil))
      (hipls-eglot-connect))))

(defun hipls-eglot-release-buffer ()
  "Give this buffer back to the project's other server, if there is one."
  (when (hipls-eglot-current-server)
    (hipls-eglot--leave-server))
  (remove-hook 'project-find-functions #'hipls-eglot--project t)
  (remove-hook 'post-command-hook #'hipls-eglot--connect-once t)
  (kill-local-variable 'eglot--uri-path-allowed-chars)
  (kill-local-variable 'eglot-server-programs)
  (eglot--maybe-activate-editing-mode))

(defun hipls-eglot-connect ()
  "Return the server of this buffer, which hipls has taken.  Start it if need be."
  (eglot--maybe-activate-editing-mode)
  (unless (eglot-managed-p)
    (let ((eglot-sync-connect t)
          (current-prefix-arg nil))
      (apply #'eglot (eglot--guess-contact))))
  (hipls-eglot-current-server))

;;;; Requests and edits

(defun hipls-eglot--send-changes ()
  "Send what was typed in any buffer, and is waiting for an idle moment."
  (dolist (buffer (hipls-eglot-buffers))
    (with-current-buffer buffer
      (eglot--signal-textDocument/didChange))))

(defconst hipls-eglot--patience (* 24 60 60)
  "Seconds to wait for an answer.
A port compiles the whole project, and jsonrpc takes nil for ten seconds.")

(defun hipls-eglot-request (server method params)
  "Return the answer of SERVER to METHOD with the plist PARAMS.
A refusal is signalled as a `user-error' in the server's words."
  (hipls-eglot--send-changes)
  (condition-case failure
      (jsonrpc-request server method (or params (make-hash-table)) :timeout hipls-eglot--patience)
    (jsonrpc-error
     (user-error "%s" (or (alist-get 'jsonrpc-error-message (cdr failure)) (cadr failure))))))

(defun hipls-eglot-document ()
  "Return this buffer as the protocol names it."
  (eglot--TextDocumentIdentifier))

(defun hipls-eglot-position (position)
  "Return POSITION in this buffer as the protocol counts it."
  (eglot--pos-to-lsp-position position))

(defun hipls-eglot--readable-uri (uri)
  "Return URI with its letters beyond ASCII unescaped, which Eglot cannot do."
  (replace-regexp-in-string "\\(?:%[89a-fA-F][[:xdigit:]]\\)+"
                            (lambda (bytes)
                              (save-match-data (decode-coding-string (url-unhex-string bytes) 'utf-8)))
                            uri t t))

(defun hipls-eglot-file-name (uri)
  "Return the name of the file at URI."
  (eglot-uri-to-path (hipls-eglot--readable-uri uri)))

(cl-defmethod eglot-handle-notification :around
  ((server hipls-server) (method (eql textDocument/publishDiagnostics)) &rest params)
  "Pass on METHOD from SERVER, with a URI in PARAMS that Eglot can read."
  (apply #'cl-call-next-method server method
         (plist-put params :uri (hipls-eglot--readable-uri (plist-get params :uri)))))

(defun hipls-eglot--buffer-to-edit (document)
  "Return the buffer of DOCUMENT, or signal an error if its text has changed."
  (let ((version (plist-get document :version)))
    (with-current-buffer (find-file-noselect (hipls-eglot-file-name (plist-get document :uri)))
      (when (if version (/= version eglot--versioned-identifier) (buffer-modified-p))
        (user-error "%s has changed since the edit was made" (buffer-name)))
      (barf-if-buffer-read-only)
      (current-buffer))))

(defun hipls-eglot--apply (edit)
  "Apply the workspace edit EDIT to all of its buffers, or to none."
  (hipls-eglot--send-changes)
  (let* ((changes (plist-get edit :documentChanges))
         (buffers (mapcar (lambda (change) (hipls-eglot--buffer-to-edit (plist-get change :textDocument)))
                          changes)))
    (cl-mapc (lambda (buffer change)
               (with-current-buffer buffer
                 (save-restriction
                   (widen)
                   (eglot--apply-text-edits (plist-get change :edits) nil 'silent))))
             buffers changes))
  (hipls-eglot--send-changes))

(cl-defmethod eglot-handle-request
  ((_server hipls-server) (_method (eql workspace/applyEdit)) &key edit &allow-other-keys)
  "Apply EDIT unasked, as it follows a command, and say whether that worked."
  (condition-case failure
      (progn (hipls-eglot--apply edit) '(:applied t))
    (error `(:applied :json-false :failureReason ,(error-message-string failure)))))

(cl-defmethod eglot-execute ((_server hipls-server) action)
  "Apply the edit of ACTION as a command's edit is applied."
  (if-let* ((edit (plist-get action :edit)))
      (hipls-eglot--apply edit)
    (cl-call-next-method)))

(provide 'hipls-eglot)
;;; hipls-eglot.el ends here
