/* Brings projects, documents and the index up to date when settings or files change. */
#pragma once

#include "lsp/client/client.h"

/* Copies `settings`; anything but an object empties the layer. */
void configuration_set(Client *client, Layer layer, const json_t *settings);

/* Notices settings and headers that changed on disk. It costs a stat() for each. */
void reload_changes(Client *client);

/* The same, as long as that takes a small share of the time. */
void reload_changes_if_due(Client *client);

/* For when files have come or gone. It leaves the closed files to dependents_mark_stale(). */
void reload_open_file_lists(Client *client);

/* The same for a change that is not known file by file, so that every file is stale. */
void reload_file_lists(Client *client);

/* Tells the user what is wrong with the settings of newly loaded projects. */
void configuration_tell_problems(Client *client);

/* Something that the open documents depend on has changed: analyses and parses them again. */
void reload_documents(Client *client);
