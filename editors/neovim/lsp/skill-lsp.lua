---@type vim.lsp.Config
return {
  cmd = { "skill-lsp", "server" },
  -- No `filetypes`: the path alone decides.
  root_dir = function(buffer, on_dir)
    if require("skill-lsp.paths").is_served(vim.api.nvim_buf_get_name(buffer)) then
      on_dir(vim.fs.root(buffer, ".git"))
    end
  end,
  on_exit = vim.schedule_wrap(function(_, _, client_id)
    require("skill-lsp.questions").dismiss(client_id)
  end),
  handlers = {
    ["skill-lsp/report"] = function(_, report)
      -- A job ends while the user is typing, so its report leaves the cursor alone.
      require("skill-lsp.report").show(report, { focus = false })
    end,
    ["skill-lsp/jobEnded"] = function(_, job, context)
      require("skill-lsp.questions").dismiss(context.client_id, job.jobId)
    end,
    ["skill-lsp/grade"] = function(_, grade, context)
      require("skill-lsp.status").set_grade(grade)
      require("skill-lsp.skills").refresh(context.client_id)
    end,
    ["skill-lsp/skillsChanged"] = function(_, _, context)
      require("skill-lsp.skills").refresh(context.client_id)
    end,
    ["window/showMessageRequest"] = function(_, question, context)
      return require("skill-lsp.questions").ask(question, context.client_id)
    end,
  },
}
