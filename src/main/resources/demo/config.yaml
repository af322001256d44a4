# The demo's settings. This file is written anew each time the demo is made.
teams:
  - label: team
  - team: growth
    user: [analyst-1@shop.example, analyst-4@shop.example]
  - team: finance
    user: controller-*@shop.example
  - team: data-platform
    project: demo-shop-data
