--- :Hipls, its subcommands and their completion.
local client = require('hipls.client')
local findings = require('hipls.findings')
local pages = require('hipls.pages')
local port = require('hipls.port')

local M = {}

local COMPLETION_TIMEOUT_MS = 2000

--- The server's answer, or nil if none runs: completion never starts one.
--- @param method string
--- @param params? table
--- @return table?
local function ask(method, params)
  local connection = client.running()
  params = params or vim.empty_dict()
  local reply = connection and client.call(connection, 'request_sync', method, params, COMPLETION_TIMEOUT_MS, 0)
  return reply and reply.result
end

--- @param items? table[]
--- @param key string
--- @return string[]
local function pluck(items, key)
  return vim.tbl_map(function(item)
    return item[key]
  end, items or {})
end

--- @class hipls.Subcommand
--- @field summary string
--- @field run fun(word: string?, call: table)
--- @field takes_all? boolean Its one argument, if any, is "all".
--- @field complete? fun(lead: string): string[]

--- @type table<string, hipls.Subcommand>
local subcommands = {
  port = { summary = 'port this file', run = port.file, takes_all = true },
  ['port-workspace'] = { summary = 'port and save every file', run = port.workspace, takes_all = true },
  build = {
    summary = 'port every file, and run the build',
    run = port.build,
    complete = function()
      return {}
    end,
  },
  compare = {
    summary = 'compare two recorded runs',
    run = function(_, call)
      findings.compare(vim.list_slice(call.fargs, 2))
    end,
    complete = function(lead)
      return vim.fn.getcompletion(lead, 'file')
    end,
  },
  undo = { summary = 'undo the last port', run = port.undo },
  preview = { summary = 'show the port beside this file', run = require('hipls.preview').toggle, takes_all = true },
  next = {
    summary = 'go to the next finding with no safe fix',
    run = function()
      findings.jump(false)
    end,
  },
  previous = {
    summary = 'go to the previous finding with no safe fix',
    run = function()
      findings.jump(true)
    end,
  },
  list = {
    summary = 'put the findings with no safe fix in the quickfix list',
    run = function(word)
      findings.list(word == 'all')
    end,
    takes_all = true,
  },
  explain = {
    summary = 'explain this finding',
    run = pages.explain,
    complete = function()
      return pluck(ask('hipls/rules'), 'code')
    end,
  },
  lookup = {
    summary = 'look up the CUDA or HIP name under the cursor',
    run = pages.lookup,
    complete = function(lead)
      return (ask('hipls/lookup', { name = lead }) or {}).suggestions or {}
    end,
  },
  target = {
    summary = 'choose the GPU and the ROCm version',
    run = function(_, call)
      require('hipls.target').choose(vim.list_slice(call.fargs, 2))
    end,
    complete = function()
      local targets = ask('hipls/targets') or {}
      return vim.iter({ pluck(targets.gpus, 'name'), targets.rocmVersions or {}, 'default' }):flatten():totable()
    end,
  },
  report = { summary = 'open the report', run = pages.report },
  doctor = { summary = 'check the setup', run = pages.doctor },
  restart = { summary = 'restart the server', run = require('hipls.attach').restart },
}

--- @return string[]
local function names()
  return vim.fn.sort(vim.tbl_keys(subcommands))
end

--- @param call table What nvim_create_user_command() passes.
function M.run(call)
  local name, word = call.fargs[1], call.fargs[2]
  local subcommand = subcommands[name]
  if not name then
    vim.ui.select(names(), {
      prompt = 'hipls',
      format_item = function(choice)
        return ('%-15s %s'):format(choice, subcommands[choice].summary)
      end,
    }, function(choice)
      return choice and subcommands[choice].run(nil, call)
    end)
  elseif not subcommand then
    client.complain(('there is no command "%s". Try one of: %s'):format(name, table.concat(names(), ', ')))
  elseif word and not subcommand.complete and not (subcommand.takes_all and word == 'all') then
    client.complain(('"%s" takes %s'):format(name, subcommand.takes_all and '"all" or nothing' or 'no argument'))
  elseif call.range > 0 and name ~= 'port' then
    client.complain('only "port" takes a range')
  else
    subcommand.run(word, call)
  end
end

--- @param lead string
--- @param line string
--- @return string[]
function M.complete(lead, line)
  local name = line:match('Hip%a*%s+(%S+)%s')
  local subcommand = subcommands[name] or {}
  local choices = not name and names()
    or subcommand.complete and subcommand.complete(lead)
    or { subcommand.takes_all and 'all' or nil }
  return vim.tbl_filter(function(choice)
    return vim.startswith(choice, lead)
  end, choices)
end

return M
