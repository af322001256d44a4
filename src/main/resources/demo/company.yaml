# Acme, a made-up online grocer. None of its people, projects or figures is real.
# Company.java explains the keys, and Placeholders.java what stands between << and >>.
# "Story" marks a change that there is to find. None may be older than 34 days; see OlderMonths.java.

datasets:
  - name: acme-raw.shop
    synced: {every: 360, at: 0.2}
    tables:
      - {name: orders, gib: 1100, columns: [order_id, customer_id, store_id, placed_at, status, channel, subtotal_usd, discount_usd]}
      - {name: order_items, gib: 4400, columns: [order_item_id, order_id, product_id, added_at, unit, item_count, price_usd, cost_usd]}
      - {name: customers, gib: 260, columns: [customer_id, signed_up_at, country, segment, referrer, credit_usd]}
      - {name: products, gib: 30, columns: [product_id, supplier_id, listed_at, category, brand, list_price_usd]}
      - {name: carts, gib: 1900, plain: true, columns: [cart_id, customer_id, opened_at, device, stage, cart_usd]}
      - {name: refunds, gib: 90, columns: [refund_id, order_id, refunded_at, reason, refund_usd]}
      - {name: reviews, gib: 210, columns: [review_id, product_id, customer_id, reviewed_at, language, star_count]}
      - {name: subscriptions, gib: 70, columns: [subscription_id, customer_id, started_at, plan, monthly_usd]}
      - {name: stores, gib: 0.1, columns: [store_id, opened_at, region, city, floor_count]}
      - {name: suppliers, gib: 0.3, columns: [supplier_id, onboarded_at, tier, terms, rebate_usd]}
  - name: acme-raw.stripe
    synced: {every: 720, at: 0.4}
    tables:
      - {name: charges, gib: 950, columns: [charge_id, order_id, payout_id, charged_at, method, card_brand, charged_usd, fee_usd]}
      - {name: disputes, gib: 12, columns: [dispute_id, charge_id, disputed_at, outcome, disputed_usd]}
      - {name: payouts, gib: 4, columns: [payout_id, paid_at, bank, payout_usd]}
  - name: acme-raw.logistics
    synced: {every: 720, at: 0.5}
    tables:
      - {name: deliveries, gib: 800, columns: [delivery_id, order_id, courier_id, delivered_at, slot, drive_seconds, late_seconds, tip_usd]}
      - {name: couriers, gib: 2, columns: [courier_id, store_id, hired_at, vehicle, hourly_usd]}
      - {name: shifts, gib: 45, columns: [shift_id, courier_id, clocked_in_at, shift_type, worked_seconds]}
      - {name: stock_movements, gib: 2600, columns: [movement_id, product_id, store_id, moved_at, movement_type, unit_count, waste_usd]}
      - {name: purchase_orders, gib: 150, columns: [purchase_order_id, supplier_id, store_id, ordered_at, state, ordered_usd]}
  - name: acme-raw.zendesk
    synced: {at: 0.7}
    tables:
      - {name: tickets, gib: 320, columns: [ticket_id, customer_id, order_id, agent_id, created_at, topic, priority, reply_seconds]}
      - {name: agents, gib: 0.1, columns: [agent_id, joined_at, site, seat_usd]}
  - name: acme-raw.ads
    synced: {at: 0.8}
    tables:
      - {name: campaigns, gib: 1, columns: [campaign_id, launched_at, network, objective, budget_usd]}
      - {name: ad_stats, gib: 480, columns: [ad_stat_id, campaign_id, reported_at, placement, click_count, spend_usd]}
      - {name: messages, gib: 2800, columns: [message_id, customer_id, campaign_id, sent_at, medium, open_count]}
  - name: acme-raw.netsuite
    synced: {at: 0.9}
    tables:
      - {name: ledger_lines, gib: 3400, plain: true, compression: 7, long-term: 0.1, month-end-rewritten: 0.3, columns: [line_id, store_id, booked_at, account, department, booked_usd]}
  - name: acme-raw.tracking
    tables:
      - {name: page_views, gib: 52000, compression: 11, columns: [view_id, session_id, customer_id, campaign_id, viewed_at, path, source, device, engaged_seconds]}
      - {name: app_events, gib: 38000, compression: 12, columns: [event_id, session_id, customer_id, occurred_at, event_name, platform, app_version, screen_seconds]}
      - {name: impressions, gib: 21000, compression: 12, columns: [impression_id, session_id, product_id, shown_at, widget, tap_count]}
      - {name: searches, gib: 4200, columns: [search_id, session_id, customer_id, searched_at, term, result_count]}
      - {name: exposures, gib: 3100, columns: [exposure_id, customer_id, exposed_at, experiment, variant, exposure_count]}
      - {name: courier_pings, gib: 16000, compression: 9, columns: [ping_id, courier_id, delivery_id, pinged_at, zone, idle_seconds]}
  - name: acme-raw.services
    tables:
      - {name: app_logs, gib: 41000, compression: 12, long-term: 0.85, streamed-gib: 110, columns: [logged_at, service, severity, message]}
      - {name: picks, gib: 90, plain: true, columns: [pick_id, order_id, picked_at, state]}
      - {name: price_quotes, gib: 130, rewritten: 0.9, columns: [product_id, quoted_at, rival, quoted_usd]}
      - {name: weather, gib: 900, idle-days: 13, columns: [observed_at, city, forecast]}
      - {name: store_scans_, shards: 40, gib: 60, idle-days: 999, columns: [barcode, aisle, scanned_at]}
  - name: acme-dwh.staging
    physical: true
  - name: acme-dwh.intermediate
    physical: true
  - name: acme-dwh.marts
    tables:
      - {name: mv_rival_prices, gib: 1, type: MATERIALIZED VIEW}
  - name: acme-dwh.ml
    tables:
      - {name: demand_features, gib: 1400, rewritten: 1, cluster: [store_id], columns: [store_id, product_id, sales_date, item_count]}
      - {name: demand_forecast, gib: 80, rewritten: 1, cluster: [store_id], columns: [store_id, product_id, weekday, item_count]}
      - {name: fraud_scores, gib: 60, cluster: [charge_id], columns: [charge_id, oddness]}
  - name: acme-dwh.exports
    tables:
      - {name: audiences, gib: 170, rewritten: 4, cluster: [segment], columns: [customer_id, segment, stage]}
      - {name: segment_sizes, gib: 0.01}
      - {name: supplier_sales, gib: 25, rewritten: 1, plain: true, columns: [supplier_id, category, waste_usd]}
      - {name: affiliate_orders, gib: 55, idle-days: 24}
  - name: acme-dwh.archive
    tables:
      - {name: orders_2021_backup, gib: 6400, long-term: 1, idle-days: 999, plain: true, columns: [order_id, placed_at]}
      - {name: clickstream_v1, gib: 34000, compression: 2.5, long-term: 1, idle-days: 999, plain: true, columns: [url, clicked_at]}
      - {name: orders_before_migration, gib: 900, long-term: 1, idle-days: 999, type: SNAPSHOT}
  - name: acme-dwh.scratch
    tables:
      - {name: cohort_test, gib: 4100, compression: 3, long-term: 1, idle-days: 999}
      - {name: sessions_sample, gib: 2700, compression: 3, long-term: 1, idle-days: 999}

# dbt's models, by the team that owns them. A parent such as shop.orders is that source's staging model.
models:
  core:
    - {name: int_order_totals, from: [shop.order_items], by: [order_id], strategy: merge, job: intraday}
    - {name: int_order_payments, from: [stripe.charges], by: [order_id], strategy: merge, job: intraday}
    - {name: int_order_refunds, from: [shop.refunds], by: [order_id]}
    # Story: an edit joins in the deliveries, which triples the cost of a run.
    - {name: fct_orders, from: [shop.orders, int_order_totals, int_order_payments, shop.stores], strategy: insert_overwrite, job: intraday, gib: 1300, edit: {days-ago: 5.6, joins: logistics.deliveries, times: 3}}
    # Story: a backfill doubles the table that most of Looker reads.
    - {name: fct_order_items, from: [shop.order_items, shop.orders, shop.products], strategy: merge, job: intraday, grew: {days-ago: 5, times: 2}}
    - {name: int_customer_orders, from: [fct_orders], by: [customer_id]}
    - {name: int_customer_tickets, from: [zendesk.tickets], by: [customer_id]}
    - {name: dim_customers, from: [shop.customers, int_customer_orders, int_customer_tickets, shop.subscriptions]}
    - {name: int_product_reviews, from: [shop.reviews], by: [product_id]}
    - {name: dim_products, from: [shop.products, shop.suppliers, int_product_reviews]}
    - {name: dim_stores, from: [shop.stores]}
    - {name: agg_sales_by_store, from: [fct_orders], by: [date, store_id, region]}
    - {name: agg_sales_by_category, from: [shop.order_items, dim_products], by: [date, category, brand]}
    - {name: agg_customer_cohorts, from: [dim_customers], by: [date, country, segment]}
    - {name: rpt_company_kpis, from: [fct_orders, dim_customers], by: [date, country, channel]}
  finance:
    - {name: fct_payments, from: [stripe.charges, shop.orders, stripe.payouts], strategy: merge, job: intraday}
    - {name: fct_refunds, from: [shop.refunds, fct_orders]}
    - {name: fct_disputes, from: [stripe.disputes, fct_payments]}
    - {name: fct_ledger, from: [netsuite.ledger_lines, dim_stores], plain: true, gib: 2900}
    - {name: fct_subscriptions, from: [shop.subscriptions, dim_customers]}
    - {name: int_order_costs, from: [logistics.deliveries, logistics.couriers], by: [order_id]}
    - {name: fct_order_margins, from: [fct_orders, int_order_costs, int_order_refunds], edit: {days-ago: 27.4, joins: shop.customers, times: 1.05}}
    - {name: agg_revenue_daily, from: [fct_payments], by: [date, method, card_brand]}
    - {name: agg_margin_by_channel, from: [fct_order_margins], by: [date, channel, status]}
    - {name: agg_recurring_revenue, from: [fct_subscriptions], by: [date, plan, country]}
    - {name: rpt_profit_and_loss, from: [fct_ledger], by: [date, account, department]}
    - {name: rpt_payout_reconciliation, from: [fct_payments], by: [date, payout_id, bank]}
    - {name: rpt_sales_tax, from: [fct_orders, dim_customers], by: [date, country, region]}
  product:
    - {name: int_web_sessions, from: [tracking.page_views], by: [session_id, customer_id, campaign_id, source, device], strategy: insert_overwrite, job: batch}
    - {name: int_app_sessions, from: [tracking.app_events], by: [session_id, customer_id, platform, app_version], strategy: insert_overwrite, job: batch}
    - {name: int_session_searches, from: [tracking.searches], by: [session_id], job: batch}
    - {name: int_session_impressions, from: [tracking.impressions], by: [session_id], strategy: merge, job: batch}
    - {name: fct_sessions, from: [int_web_sessions, int_session_searches, int_session_impressions], job: batch, stages: SPILL}
    - {name: fct_app_sessions, from: [int_app_sessions, shop.customers], job: batch}
    - {name: fct_searches, from: [tracking.searches, int_web_sessions], strategy: insert_overwrite, job: batch}
    - {name: fct_experiment_exposures, from: [tracking.exposures, int_customer_orders], job: batch, stages: SKEW}
    - {name: fct_carts, from: [shop.carts, dim_customers], strategy: merge, job: intraday}
    - {name: fct_reviews, from: [shop.reviews, dim_products]}
    - {name: agg_widget_taps, from: [tracking.impressions], by: [date, widget, product_id], strategy: insert_overwrite, job: batch}
    - {name: agg_search_terms, from: [fct_searches], by: [date, term, device]}
    - {name: agg_app_versions, from: [fct_app_sessions], by: [date, platform, app_version]}
    - {name: agg_checkout_funnel, from: [fct_carts], by: [date, stage, device]}
    - {name: rpt_experiment_results, from: [fct_experiment_exposures], by: [date, experiment, variant]}
    - {name: int_product_affinity, from: [tracking.impressions, int_web_sessions], by: [product_id, source], gib: 5200, unread: true}
    - {name: rpt_recommendations_v1, from: [int_product_affinity, dim_products], unread: true}
  marketing:
    - {name: dim_campaigns, from: [ads.campaigns]}
    - {name: fct_ad_spend, from: [ads.ad_stats, dim_campaigns]}
    - {name: fct_messages, from: [ads.messages, dim_campaigns, shop.customers], strategy: insert_overwrite}
    - {name: fct_attribution, from: [int_web_sessions, fct_orders, dim_campaigns], job: batch, stages: EXPLODING_JOIN}
    - {name: int_customer_messages, from: [fct_messages], by: [customer_id]}
    - {name: int_customer_sessions, from: [fct_sessions], by: [customer_id], job: batch}
    - {name: dim_customer_engagement, from: [dim_customers, int_customer_messages, int_customer_sessions]}
    - {name: agg_channel_returns, from: [fct_attribution], by: [date, source, network]}
    - {name: agg_campaign_daily, from: [fct_ad_spend], by: [date, network, objective]}
    - {name: agg_message_opens, from: [fct_messages], by: [date, medium, objective]}
    - {name: agg_traffic_sources, from: [fct_sessions], by: [date, source, device]}
    - {name: rpt_referrals, from: [dim_customer_engagement], by: [date, referrer, country]}
  operations:
    - {name: dim_couriers, from: [logistics.couriers, dim_stores]}
    - {name: dim_suppliers, from: [shop.suppliers]}
    - {name: int_delivery_routes, from: [tracking.courier_pings], by: [delivery_id, zone], strategy: insert_overwrite, job: batch}
    - {name: fct_deliveries, from: [logistics.deliveries, int_delivery_routes, dim_couriers], strategy: merge, job: intraday}
    - {name: fct_shifts, from: [logistics.shifts, dim_couriers]}
    - {name: fct_stock_movements, from: [logistics.stock_movements, dim_products, dim_stores], strategy: insert_overwrite}
    - {name: fct_purchase_orders, from: [logistics.purchase_orders, dim_suppliers, dim_stores]}
    - {name: fct_tickets, from: [zendesk.tickets, zendesk.agents, fct_orders]}
    - {name: agg_stock_levels, from: [fct_stock_movements], by: [date, store_id, category]}
    - {name: agg_waste_by_brand, from: [fct_stock_movements], by: [date, brand, movement_type]}
    - {name: agg_delivery_times, from: [fct_deliveries], by: [date, zone, slot]}
    - {name: agg_courier_hours, from: [fct_shifts], by: [date, vehicle, shift_type]}
    - {name: agg_support_load, from: [fct_tickets], by: [date, topic, site]}
    - {name: rpt_supplier_scorecard, from: [fct_purchase_orders], by: [date, tier, state]}

dashboards:
  - {id: 12, title: Daily trading, views: 7, explores: [fct_order_items, fct_orders]}
  - {id: 18, title: Category performance, views: 5, explores: [fct_order_items]}
  - {id: 41, title: Brand deep dive, views: 3, explores: [fct_order_items]}
  - {id: 57, title: Basket analysis, views: 2, explores: [fct_order_items]}
  - {id: 63, title: Pricing and promotions, views: 2, explores: [fct_order_items, agg_sales_by_category]}
  - {id: 88, title: Own label, views: 1.5, explores: [fct_order_items, dim_products]}
  - {id: 94, title: Fresh food, views: 1.5, explores: [fct_order_items, agg_waste_by_brand]}
  - {id: 102, title: Supplier review, views: 1, explores: [fct_order_items, rpt_supplier_scorecard, fct_purchase_orders]}
  - {id: 7, title: Executive summary, views: 4, explores: [rpt_company_kpis, fct_orders, agg_customer_cohorts]}
  - {id: 23, title: Store league table, views: 2, explores: [agg_sales_by_store, fct_orders]}
  - {id: 35, title: Margins, views: 2, explores: [fct_order_margins, agg_margin_by_channel]}
  - {id: 36, title: Month-end close, views: 1, explores: [rpt_profit_and_loss, rpt_sales_tax, agg_margin_by_channel, fct_ledger]}
  - {id: 71, title: Payments health, views: 1.5, explores: [fct_payments, agg_revenue_daily, fct_disputes, rpt_payout_reconciliation]}
  - {id: 110, title: Membership, views: 1, explores: [fct_subscriptions, agg_recurring_revenue]}
  - {id: 44, title: Marketing return, views: 2.5, explores: [fct_attribution, agg_channel_returns, agg_campaign_daily]}
  - {id: 79, title: Lifecycle messaging, views: 1.5, explores: [fct_messages, agg_message_opens, rpt_referrals]}
  - {id: 29, title: Web funnel, views: 2.5, explores: [fct_sessions, agg_checkout_funnel, agg_traffic_sources]}
  - {id: 97, title: App releases, views: 1.5, explores: [fct_app_sessions, agg_app_versions]}
  - {id: 121, title: Search quality, views: 1, explores: [fct_searches, agg_search_terms, agg_widget_taps]}
  - {id: 116, title: Experiments, views: 2, explores: [fct_experiment_exposures, rpt_experiment_results]}
  - {id: 52, title: Delivery promise, views: 3, explores: [fct_deliveries, agg_delivery_times, agg_courier_hours]}
  - {id: 66, title: Stock and availability, views: 2, explores: [fct_stock_movements, agg_stock_levels]}
  - {id: 83, title: Customer care, views: 1.5, explores: [fct_tickets, agg_support_load, fct_refunds, fct_reviews]}
  - {id: 204, look: true, title: Top sellers, views: 6, explores: [fct_order_items]}
  - {id: 311, look: true, title: Units by category, views: 3, explores: [fct_order_items]}
  - {id: 158, look: true, title: Orders by channel, views: 5, explores: [fct_orders]}

looker-queries:
  - |
    SELECT
        <<alias>>.<<dimension>>  AS <<alias>>_<<dimension>>,
        <<COALESCE(SUM|COALESCE(AVG|COALESCE(MAX>>(<<alias>>.<<measure>> ), 0) AS <<alias>>_<<measure>>
    FROM `<<table>>`  AS <<alias>>
    WHERE (DATE(<<alias>>.<<time>> )) >= (DATE_ADD(CURRENT_DATE('America/Los_Angeles'), INTERVAL -<<days>> DAY)) AND (<<alias>>.<<other-dimension>> ) <<IS NOT NULL|= 'web'|IN ('web', 'app')>>
    GROUP BY
        1
    ORDER BY
        <<1|2 DESC>>
    LIMIT 500
  - |
    SELECT
        (DATE_TRUNC(DATE(<<alias>>.<<time>> ), <<DAY|WEEK(MONDAY)|MONTH>>)) AS <<alias>>_period,
        <<alias>>.<<dimension>>  AS <<alias>>_<<dimension>>,
        COALESCE(SUM(<<alias>>.<<measure>> ), 0) AS <<alias>>_total_<<measure>>,
        <<COUNT(*)|COUNT(1)>> AS <<alias>>_count
    FROM `<<table>>`  AS <<alias>>
    WHERE (DATE(<<alias>>.<<time>> )) >= (DATE_ADD(CURRENT_DATE('America/Los_Angeles'), INTERVAL -<<days>> DAY))
    GROUP BY
        1,
        2
    ORDER BY
        1 DESC
    LIMIT 500
  - |
    SELECT
        <<alias>>.<<dimension>>  AS <<alias>>_<<dimension>>,
        SUM(<<alias>>.<<measure>> ) / NULLIF(<<COUNT(*)|SUM(1)>>, 0) AS <<alias>>_average_<<measure>>
    FROM `<<table>>`  AS <<alias>>
    WHERE (DATE(<<alias>>.<<time>> )) >= (DATE '<<first-day>>') AND (<<alias>>.<<other-dimension>> ) IS NOT NULL
    GROUP BY
        1
    ORDER BY
        2 DESC
    LIMIT 500

people:
  teams: [product, marketing, operations, finance, core]
  first-names: [ana, ben, chloe, dev, elif, femi, grace, hiro, ines, jon, kai, lena, marco, nora, omar, priya, quinn, rosa, sam, tara, uma, victor, wen, yara, zoe]
  last-names: [adams, baker, costa, diaz, evans, fischer, garcia, haddad, ito, jones, kim, lopez, meyer, novak, okafor, patel, rossi, silva, tanaka]
  queries:
    - |
      SELECT <<dimension>>, <<other-dimension>>, <<SUM|AVG|MAX|MIN>>(<<measure>>) AS <<word>><<|, COUNT(*) AS n|, COUNT(*)>>
      FROM `<<table>>`
      WHERE DATE(<<time>>) <<> |>= >>'<<first-day>>'
      GROUP BY <<1, 2|ALL>><<| ORDER BY 3 DESC| ORDER BY 1, 2| LIMIT 100>>
    - |
      with daily as (
        select date(<<time>>) as <<day|dt|d>>, <<dimension>>, <<sum|avg>>(<<measure>>) as <<word>>
        from `<<table>>`
        where date(<<time>>) >= '<<first-day>>'
        group by 1, 2
      )
      select *, <<word>> / <<sum|max|avg>>(<<word>>) over (partition by <<dimension>>) as <<share|ratio|idx>>
      from daily
    - |
      SELECT <<key>>, <<dimension>>, <<measure>> AS <<word>><<|, 1 AS n>>
      FROM `<<table>>`
      WHERE <<other-dimension>> <<IS NULL|IS NOT NULL>> AND DATE(<<time>>) <<>= |> >>'<<first-day>>'
      <<|ORDER BY 3 DESC |ORDER BY 1 >>LIMIT 1000
    - |
      select <<dimension>>, approx_quantiles(<<measure>>, 100)[<<offset|safe_offset>>(50)] as <<word>>,
        countif(<<measure>> <<=|<|!=>> 0) as <<zeros|odd|bad|check>>
      from `<<table>>`
      where date(<<time>>) >= date_sub(current_date(), interval <<days>> day)
      group by 1<<| order by 2 desc| having count(*) > 10>>

clients:
  # Story: a new wallboard reads a whole table every ten minutes.
  - account: wallboard@acme-operations.iam.gserviceaccount.com
    project: acme-operations
    job-id: job_<<token>>
    labels: {requestor: looker_studio, looker_studio_report_id: 7c1f0b52-93ad-4e68-b1d4-5a20c8e7f913}
    work:
      - name: wallboard
        when: {every: 10, from-days-ago: 4.6}
        gib: 160
        sql: |
          SELECT *
          FROM `acme-dwh.marts.fct_deliveries`
          WHERE delivered_at > TIMESTAMP_SUB(CURRENT_TIMESTAMP(), INTERVAL 90 DAY)
          ORDER BY delivered_at DESC
          LIMIT 50

  - account: composer@acme-pipelines.iam.gserviceaccount.com
    project: acme-pipelines
    job-id: airflow_<<name>>_<<task>>_<<logical-date>>_<<hex>><<hex>>
    labels: {airflow-dag: <<name>>, airflow-task: <<task>>, cost-center: engineering}
    work:
      - name: load_tracking
        when: {every: 360}
        tasks: [page_views, app_events, impressions, searches, exposures, courier_pings]
        loads: acme-raw.tracking
      - {name: load_rival_prices, when: {every: 120}, tasks: [price_quotes], loads: acme-raw.services}
      - {name: load_weather, when: {at: 1, until-days-ago: 13}, tasks: [weather], loads: acme-raw.services}
      # Story: from every six hours to every hour.
      - name: demand_forecast
        when: {every: 360, at: 0.5, change: {days-ago: 16.5, every: 60}}
        labels: {team: operations, cost-center: operations}
        tasks: [build_features, predict]
        gib: 450
        sql:
          - |
            CREATE OR REPLACE TABLE `acme-dwh.ml.demand_features` CLUSTER BY store_id AS
            SELECT m.store_id, m.product_id, DATE(m.moved_at) AS sales_date, SUM(m.unit_count) AS item_count, ANY_VALUE(w.forecast) AS forecast
            FROM `acme-dwh.marts.fct_stock_movements` AS m
            LEFT JOIN `acme-raw.services.weather` AS w ON w.city = m.city AND DATE(w.observed_at) = DATE(m.moved_at)
            WHERE m.moved_at >= TIMESTAMP('<<week-ago>>') - INTERVAL 84 DAY AND m.movement_type = 'sale'
            GROUP BY 1, 2, 3
          - |
            CREATE OR REPLACE TABLE `acme-dwh.ml.demand_forecast` AS
            SELECT store_id, product_id, EXTRACT(DAYOFWEEK FROM sales_date) AS weekday, AVG(item_count) + STDDEV(item_count) AS item_count
            FROM `acme-dwh.ml.demand_features`
            GROUP BY 1, 2, 3
      - name: replenishment
        when: {at: 5}
        labels: {team: operations, cost-center: operations}
        tasks: [plan_orders]
        gib: 140
        sql: |
          SELECT store_id, f.product_id, f.item_count - SUM(s.unit_count) AS shortfall
          FROM `acme-dwh.ml.demand_forecast` AS f JOIN `acme-dwh.marts.agg_stock_levels` AS s USING (store_id)
          GROUP BY store_id, f.product_id, f.item_count
      - name: fraud_scoring
        when: {every: 120, at: 0.25}
        labels: {team: finance, cost-center: finance}
        tasks: [score]
        gib: 190
        sql:
          - |
            CREATE TEMP TABLE temp_recent AS
            SELECT charge_id, charged_usd / AVG(charged_usd) OVER (PARTITION BY card_brand) AS oddness
            FROM `acme-dwh.marts.fct_payments`
            WHERE charged_at >= TIMESTAMP('<<week-ago>>')
          - |
            MERGE `acme-dwh.ml.fraud_scores` AS known USING temp_recent AS recent ON known.charge_id = recent.charge_id
            WHEN MATCHED THEN UPDATE SET oddness = recent.oddness
            WHEN NOT MATCHED THEN INSERT ROW
      - name: fraud_review
        when: {at: 7}
        labels: {team: finance, cost-center: finance}
        tasks: [queue]
        gib: 40
        sql: SELECT charge_id FROM `acme-dwh.ml.fraud_scores` WHERE oddness > 20
      - name: audience_sync
        when: {every: 360, at: 3}
        labels: {team: marketing, cost-center: marketing}
        tasks: [build, count]
        gib: 170
        sql:
          - |
            CREATE OR REPLACE TABLE `acme-dwh.exports.audiences` AS
            SELECT e.customer_id, e.segment, c.stage FROM `acme-dwh.marts.dim_customer_engagement` AS e
            JOIN `acme-dwh.marts.fct_carts` AS c USING (customer_id) WHERE c.opened_at >= TIMESTAMP('<<week-ago>>')
          - SELECT segment, stage, COUNT(*) AS customers FROM `acme-dwh.exports.audiences` GROUP BY segment, stage
      # Story: a feed that was switched off.
      - name: affiliate_feed
        when: {every: 240, at: 1.5, until-days-ago: 23.5}
        labels: {team: marketing, cost-center: marketing}
        tasks: [export_orders]
        gib: 1900
        sql: |
          CREATE OR REPLACE TABLE `acme-dwh.exports.affiliate_orders` AS
          SELECT source, order_id, subtotal_usd FROM `acme-dwh.marts.fct_attribution` WHERE network = 'affiliate'

  - account: scheduler@acme-pipelines.iam.gserviceaccount.com
    project: acme-pipelines
    job-id: scheduled_query_<<invocation>>
    labels: {data_source_id: scheduled_query, dts_config_id: <<config>>, dts_run_id: <<invocation>>}
    work:
      # Story, in the ledger: this ran every half hour, and now runs after its table is built.
      - name: Segment sizes
        when: {every: 30, at: 4, change: {days-ago: 20, every: 1440}}
        labels: {team: marketing}
        gib: 190
        writes: acme-dwh.exports.segment_sizes
        sql: SELECT segment, country, COUNT(*) AS customers FROM `acme-dwh.marts.dim_customers` GROUP BY segment, country
      - name: Segment report
        when: {at: 8}
        labels: {team: marketing}
        sql: SELECT segment, customers FROM `acme-dwh.exports.segment_sizes`
      - name: Supplier sales extract
        when: {every: 120}
        labels: {team: operations}
        gib: 420
        writes: acme-dwh.exports.supplier_sales
        sql: SELECT supplier_id, category, waste_usd FROM `acme-dwh.marts.fct_stock_movements` WHERE moved_at >= '<<week-ago>>'
      - name: Supplier rebates
        when: {at: 7.5}
        labels: {team: finance}
        gib: 20
        sql: SELECT supplier_id, SUM(waste_usd) AS waste_usd FROM `acme-dwh.exports.supplier_sales` GROUP BY supplier_id
      - name: Search terms by hour
        when: {every: 180}
        labels: {team: product}
        gib: 520
        sql: SELECT term, COUNT(*) AS searches, SUM(result_count) AS results FROM `acme-raw.tracking.searches` GROUP BY term
      - name: Ledger for the week
        when: {at: 6}
        labels: {team: finance}
        gib: 2100
        sql: SELECT account, line_id, booked_usd FROM `acme-raw.netsuite.ledger_lines` WHERE booked_at >= '<<week-ago>>'
      - name: unlisted
        when: {at: 5}
        gib: 380
        sql: SELECT service, message FROM `acme-raw.services.app_logs` WHERE logged_at >= TIMESTAMP('<<week-ago>>') AND severity = 'ERROR'
      - name: Late deliveries
        when: {every: 180}
        labels: {team: operations}
        gib: 540
        cancelled: 0.4
        sql: |
          SELECT d.order_id, d.slot
          FROM `acme-raw.logistics.deliveries` AS d JOIN `acme-raw.shop.orders` AS o USING (order_id)
          WHERE d.delivered_at > TIMESTAMP_ADD(o.placed_at, INTERVAL 3 HOUR)
      - name: Churn model
        when: {at: 4, on: SUNDAY}
        labels: {team: marketing}
        gib: 120
        sql: |
          CREATE OR REPLACE MODEL `acme-dwh.ml.churn`
          OPTIONS (model_type = 'logistic_reg', input_label_cols = ['churned']) AS
          SELECT country, segment, subtotal_usd, plan IS NULL AS churned FROM `acme-dwh.marts.dim_customers`

  - account: picking-app@acme-operations.iam.gserviceaccount.com
    project: acme-operations
    job-id: <<uuid>>
    work:
      - name: mark-picked
        when: {per-weekday: 70}
        gib: 45
        sql: UPDATE `acme-raw.services.picks` SET state = 'picked' WHERE pick_id = <<number>>

  - account: metabase@acme-operations.iam.gserviceaccount.com
    project: acme-operations
    job-id: <<uuid>>
    comment: '-- Metabase:: userID: <<viewer>> queryType: native queryHash: <<hex>><<hex>>'
    work:
      - name: tickets
        when: {per-weekday: 25}
        gib: 75
        sql: SELECT topic, site, AVG(reply_seconds) AS reply_seconds FROM `acme-dwh.marts.fct_tickets` WHERE created_at >= '<<week-ago>>' GROUP BY topic, site
      - name: picking
        when: {per-weekday: 6}
        gib: 30
        sql: SELECT state, COUNT(*) AS picks FROM `acme-raw.services.picks` WHERE picked_at >= '<<week-ago>>' GROUP BY state

  - account: ben.baker@example.com
    project: acme-finance
    job-id: sheets_dataconnector_scheduled_<<hex>>
    labels: {sheets_trigger: schedule}
    work:
      - name: store-costs
        when: {at: 7}
        gib: 40
        sql: SELECT department, SUM(booked_usd) AS booked_usd FROM `acme-dwh.marts.rpt_profit_and_loss` GROUP BY department

  # Story: one query that cost more than half a day of everything else.
  - account: kai.kim@example.com
    project: acme-product
    job-id: bquxjob_<<short-hex>>_<<short-hex>>
    work:
      - name: accident
        when: {at: 15.3, from-days-ago: 19, until-days-ago: 18}
        gib: 150000
        sql: |
          SELECT * FROM `acme-raw.tracking.page_views` AS web
          JOIN `acme-dwh.staging.stg_tracking__app_events` AS app USING (session_id)
          JOIN `acme-raw.tracking.impressions` AS shown USING (session_id)
          JOIN `acme-dwh.staging.stg_tracking__page_views` AS clean USING (view_id)
          LIMIT 100

  - account: bigquery-adminbot@system.gserviceaccount.com
    project: acme-dwh
    job-id: materialized_view_refresh_<<token>>
    work:
      - name: rival-prices
        when: {every: 120, at: 0.3}
        gib: 125
        reads: [acme-raw.services.price_quotes]
        writes: acme-dwh.marts.mv_rival_prices
        sql: CALL BQ.REFRESH_MATERIALIZED_VIEW('acme-dwh.marts.mv_rival_prices')

  # Notebooks that were put on a schedule, with the faults that the SQL rules look for.
  - account: notebooks@acme-marketing.iam.gserviceaccount.com
    project: acme-marketing
    job-id: <<uuid>>
    work:
      - name: campaign-lift
        when: {at: 5.2}
        gib: 1500
        sql: |
          WITH visits AS (
            SELECT source, customer_id, COUNT(DISTINCT session_id) AS sessions
            FROM `acme-dwh.marts.fct_sessions`
            WHERE EXTRACT(MONTH FROM last_viewed_at) = 12 AND device != NULL
            GROUP BY source, customer_id
          ),
          sources AS (SELECT source, COUNT(*) AS visitors FROM visits GROUP BY source)
          SELECT v.customer_id, s.source, v.sessions / s.visitors AS weight
          FROM visits AS v JOIN sources AS s USING (source)
      - name: every-offer
        when: {at: 5.3}
        gib: 240
        sql: |
          SELECT c.customer_id, p.product_id, NTILE(10) OVER (ORDER BY c.subtotal_usd) AS decile
          FROM `acme-dwh.marts.dim_customers` AS c, `acme-dwh.marts.dim_products` AS p
          ORDER BY c.customer_id
      - name: bought-together
        when: {at: 5.35}
        gib: 900
        sql: |
          SELECT a.product_id, b.product_id AS other_id, COUNT(DISTINCT a.order_id) AS orders
          FROM `acme-raw.shop.order_items` AS a JOIN `acme-raw.shop.order_items` AS b ON a.order_id = b.order_id
          GROUP BY 1, 2
      - name: aisle-scans
        when: {at: 5.4}
        gib: 1300
        sql: |
          CREATE TEMP FUNCTION maker(barcode STRING) RETURNS STRING LANGUAGE js AS 'return barcode.slice(0, 7)';
          SELECT maker(barcode) AS maker, COUNT(DISTINCT aisle) AS aisles, COUNT(*) AS scans FROM `acme-raw.services.store_scans_*` GROUP BY maker
      - name: old-export
        when: {at: 5.6}
        gib: 330
        reads: [acme-raw.shop.orders]
        sql: SELECT store_id, channel, status FROM [acme-raw:shop.orders]
      - name: open-carts
        when: {at: 5.7}
        gib: 1950
        reads: [acme-dwh.marts.fct_carts]
        sql: SELECT cart_id, device, cart_usd FROM `acme-dwh.marts.open_carts` WHERE country = 'US'
      - name: schema-check
        when: {at: 5.8}
        gib: 900
        sql: SELECT * FROM `acme-raw.stripe.charges` LIMIT 10
