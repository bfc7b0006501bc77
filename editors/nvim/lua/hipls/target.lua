--- Chooses the GPUs and the ROCm version.
local client = require('hipls.client')

local M = {}

--- @param target table
local function set(target)
  client.execute('hipls.setTarget', target, function(status)
    client.say(('Porting for %s, ROCm %s.'):format(table.concat(status.arch, ' and '), status.rocmVersion))
  end)
end

local function ask()
  client.request('hipls/targets', nil, function(targets)
    vim.ui.select(targets.gpus, {
      prompt = 'Port for which GPU?',
      format_item = function(gpu)
        return ('%s: %s, %d lanes'):format(gpu.name, gpu.description, gpu.lanes)
      end,
    }, function(gpu)
      if gpu then
        vim.ui.select(targets.rocmVersions, { prompt = 'Port for which ROCm version?' }, function(version)
          set({ arch = { gpu.name }, rocmVersion = version })
        end)
      end
    end)
  end)
end

--- @param words string[] GPUs and a version; "default" for the project's; none to be asked.
function M.choose(words)
  if #words == 0 then
    return ask()
  elseif words[1] == 'default' then
    return set({ arch = vim.NIL, rocmVersion = vim.NIL })
  end
  local target = {}
  for _, word in ipairs(words) do
    if word:match('^%d') then
      target.rocmVersion = word
    else
      target.arch = vim.list_extend(target.arch or {}, { word })
    end
  end
  set(target)
end

return M
