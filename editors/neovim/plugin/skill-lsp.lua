if vim.g.loaded_skill_lsp then
  return
end
vim.g.loaded_skill_lsp = true

if vim.fn.has("nvim-0.11") == 0 then
  vim.notify("skill-lsp needs Neovim 0.11 or later", vim.log.levels.WARN)
  return
end

-- Neovim gives `SKILL.MD` no file type, and starts no server without one.
vim.filetype.add({ pattern = { ["[Ss][Kk][Ii][Ll][Ll]%.[Mm][Dd]"] = { "markdown", { priority = -1 } } } })

local group = vim.api.nvim_create_augroup("skill-lsp", {})

-- Neovim reports a missing server only in its log.
vim.api.nvim_create_autocmd("FileType", {
  group = group,
  pattern = "markdown",
  callback = function(event)
    if require("skill-lsp.paths").is_skill_or_subagent(vim.api.nvim_buf_get_name(event.buf)) then
      require("skill-lsp.server").warn_if_missing()
    end
  end,
})

-- Autocommands, because a user's own `on_attach` would replace ours.
for name, handler in pairs({ LspAttach = "attach", LspDetach = "detach", LspProgress = "progress" }) do
  vim.api.nvim_create_autocmd(name, {
    group = group,
    callback = function(event)
      local client = vim.lsp.get_client_by_id(event.data.client_id)
      if client and client.name == "skill-lsp" then
        require("skill-lsp.events")[handler](client, event)
      end
    end,
  })
end

vim.api.nvim_create_autocmd("BufWritePre", {
  group = group,
  callback = function(event)
    require("skill-lsp.bundle").before_write(event.match)
  end,
})

vim.lsp.enable("skill-lsp")
