# docs/configuration.md lists every setting. Passwords, tokens and webhooks go in secrets.env.
collect:
  run-in: my-project
  projects: [my-project]
  locations: [US]
# server:
#   url: https://querytab.example.com
