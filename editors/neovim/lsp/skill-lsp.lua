---@type vim.lsp.Config
return {
  cmd = { "skill-lsp", "server" },
  -- No `filetypes`: the path alone decides.
  root_dir = function(buffer, on_dir)
    if require("skill-lsp.paths").is_served(vim.api.nvim_buf_get_name(buffer)) then
      on_dir(vim.fs.root(buffer, ".git"))
    end
  end,
  init_options = { allowLive = true },
  handlers = {
    ["skill-lsp/report"] = function(_, report)
      -- A job ends while the user is typing, so its report leaves the cursor alone.
      require("skill-lsp.report").show(report, { focus = false })
    end,
  },
}
