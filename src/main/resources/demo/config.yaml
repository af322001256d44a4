# The demo's settings. This file is written anew each time the demo is made.
teams:
  - label: team
  - team: growth
    user: [analyst-1@shop.example, analyst-4@shop.example]
  - team: finance
    user: controller-*@shop.example
  - team: data-platform
    project: demo-shop-data
alerts:
  min-cost: 2
budgets:
  - {name: Everything, amount: 260}
  - {name: Growth team, amount: 12, per: week, where: team=growth}
  - {name: Analytics cost centre, amount: 30, where: "label:cost-center=analytics"}
  - {name: Each analyst, tib: 0.25, per: day, each-user: true, where: account=person, thresholds: 100}
