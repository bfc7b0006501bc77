/* The name of the file that marks and configures a project. */
#pragma once

#define SETTINGS_FILE ".hipls.json"
