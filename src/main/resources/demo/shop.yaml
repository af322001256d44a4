# A made-up online shop. None of its people, projects or figures is real.
#
# A client has `users`, a `project`, a `job-id`, `labels`, a leading `comment`, a share of
# `failures`, and `work`. A piece of work is `sql`, a `script`, or with neither, a load. It bills
# about `mib`, `writes` a table, and runs `every-minutes`, `at-hour` (`on` one weekday), or
# `per-weekday` times in office hours. It may start, stop or `change` some days ago, have a share of
# its runs `cancelled`, `read` tables that its SQL does not name, and have a fault in its `stages`.
# The work of a `reserved` client runs on so many `slots`.
# <<a|b>> picks one; the other placeholders are in Placeholders.java.
clients:
  # The incident: from one morning on, a wallboard reads a whole table every five minutes.
  - users: [ops-wallboard@demo-shop-bi.iam.gserviceaccount.com]
    project: demo-shop-bi
    job-id: job_<<hex>>
    labels: {requestor: looker_studio, looker_studio_report_id: live-orders-wallboard}
    work:
      - name: wallboard
        every-minutes: 5
        starts-days-ago: 10.6
        mib: 2048
        sql: |
          SELECT *
          FROM `demo-shop-data.marts.order_events`
          WHERE event_time > TIMESTAMP_SUB(CURRENT_TIMESTAMP(), INTERVAL 15 MINUTE)
          ORDER BY event_time DESC
          LIMIT 50

  - users: [loader@demo-shop-data.iam.gserviceaccount.com]
    project: demo-shop-data
    job-id: airflow_ingest_shop_<<name>>_<<hex>>
    labels: {airflow-dag: ingest_shop, airflow-task: <<name>>, team: data-platform, cost-center: engineering}
    work:
      - {name: orders, writes: raw.orders, every-minutes: 30}
      - {name: order_items, writes: raw.order_items, every-minutes: 30}
      - {name: payments, writes: raw.payments, every-minutes: 60}
      - {name: customers, writes: raw.customers, every-minutes: 60}
      - {name: shipments, writes: raw.shipments, every-minutes: 60}
      - {name: page_views, writes: raw.page_views, every-minutes: 15}
      - {name: products, writes: raw.products, at-hour: 1}
      - {name: ad_spend, writes: raw.ad_spend, at-hour: 1.2, stops-days-ago: 9}
      - {name: searches, writes: raw.searches, every-minutes: 60}

  - users: [dbt@demo-shop-data.iam.gserviceaccount.com]
    project: demo-shop-data
    job-id: <<uuid>>
    labels: {dbt_invocation_id: <<invocation>>, airflow-dag: dbt_build, team: data-platform, cost-center: engineering}
    comment: '/* {"app": "dbt", "dbt_version": "1.9.4", "profile_name": "shop", "target_name": "prod", "node_id": "<<name>>"} */'
    work:
      - name: model.shop.orders
        every-minutes: 60
        mib: 1500
        writes: marts.orders
        script:
          - |
            delete from `demo-shop-data.marts.orders`
            where order_date >= date '<<today>>' - 3
          - |
            insert into `demo-shop-data.marts.orders`
            select o.order_id, o.customer_id, date(o.placed_at) as order_date, o.country, o.channel, o.status,
              sum(i.quantity * i.unit_price) as revenue, sum(i.quantity) as units
            from `demo-shop-data.raw.orders` as o
            join `demo-shop-data.raw.order_items` as i using (order_id)
            where o.placed_at >= timestamp(date '<<today>>' - 3)
            group by 1, 2, 3, 4, 5, 6
      - name: model.shop.order_events
        every-minutes: 60
        mib: 900
        writes: marts.order_events
        sql: |
          merge into `demo-shop-data.marts.order_events` as target
          using (
            select order_id, status as event, updated_at as event_time from `demo-shop-data.raw.orders`
            union all
            select order_id, carrier_status, scanned_at from `demo-shop-data.raw.shipments`
          ) as source
          on target.order_id = source.order_id and target.event_time = source.event_time
          when not matched then insert (order_id, event, event_time) values (order_id, event, event_time)
      - name: model.shop.sessions
        every-minutes: 120
        mib: 3200
        change: {days-ago: 19, heavier: 2.6}
        writes: marts.sessions
        labels: {team: growth, cost-center: marketing}
        script:
          - |
            delete from `demo-shop-data.marts.sessions` where session_date >= '<<today>>'
          - |
            insert into `demo-shop-data.marts.sessions`
            with gaps as (
              select *, timestamp_diff(viewed_at, lag(viewed_at) over visit, minute) > 30 as is_new
              from `demo-shop-data.raw.page_views`
              where viewed_at >= timestamp('<<today>>')
              window visit as (partition by visitor_id order by viewed_at)
            )
            select visitor_id, date(min(viewed_at)) as session_date, any_value(source) as source,
              any_value(device) as device, count(*) as pages, logical_or(path like '/checkout/done%') as converted
            from gaps
            group by visitor_id, is_new
      - name: model.shop.stock_levels
        every-minutes: 60
        mib: 260
        writes: marts.stock_levels
        labels: {team: operations, cost-center: operations}
        sql: |
          create or replace table `demo-shop-data.marts.stock_levels` as
          select p.sku, p.category, p.warehouse, p.received - coalesce(sum(i.quantity), 0) as on_hand
          from `demo-shop-data.raw.products` as p
          left join `demo-shop-data.raw.order_items` as i using (sku)
          group by p.sku, p.category, p.warehouse, p.received
      - name: model.shop.customers
        at-hour: 2.1
        mib: 14000
        writes: marts.customers
        stages: SKEW
        sql: |
          create or replace table `demo-shop-data.marts.customers` cluster by country as
          select c.customer_id, c.country, c.segment, min(o.order_date) as first_order,
            count(o.order_id) as orders, sum(o.revenue) as lifetime_value
          from `demo-shop-data.raw.customers` as c
          left join `demo-shop-data.marts.orders` as o using (customer_id)
          group by 1, 2, 3
      - name: model.shop.attribution
        at-hour: 2.4
        mib: 38000
        writes: marts.attribution
        stages: EXPLODING_JOIN
        labels: {team: growth, cost-center: marketing}
        sql: |
          create or replace table `demo-shop-data.marts.attribution` partition by order_date as
          select o.order_date, s.source, count(distinct o.order_id) as orders, sum(o.revenue) as revenue,
            any_value(a.spend) as ad_spend
          from `demo-shop-data.marts.orders` as o
          join `demo-shop-data.marts.sessions` as s on s.visitor_id = o.customer_id and s.converted
          left join `demo-shop-data.raw.ad_spend` as a on a.source = s.source and a.day = o.order_date
          group by 1, 2
      - name: model.shop.revenue_daily
        at-hour: 2.7
        mib: 5200
        writes: finance.revenue_daily
        labels: {team: finance, cost-center: finance}
        sql: |
          create or replace table `demo-shop-data.finance.revenue_daily` as
          select date(p.captured_at) as day, o.country, p.method, sum(p.amount) as gross, sum(p.refunded) as refunds
          from `demo-shop-data.raw.payments` as p
          join `demo-shop-data.marts.orders` as o using (order_id)
          where p.status in ('captured', 'refunded', 'disputed')
          group by 1, 2, 3
      - name: model.shop.legacy_funnel
        at-hour: 3
        stops-days-ago: 33
        mib: 42000
        writes: archive.legacy_funnel
        labels: {team: growth, cost-center: marketing}
        sql: |
          create or replace table `demo-shop-data.archive.legacy_funnel` as
          select date(viewed_at) as day, countif(path = '/cart') as carts, countif(path like '/checkout%') as checkouts
          from `demo-shop-data.raw.page_views`
          group by day
      - name: model.shop.bought_together
        at-hour: 3.2
        mib: 12000
        writes: marts.bought_together
        stages: SPILL
        labels: {team: growth, cost-center: marketing}
        sql: |
          create or replace table `demo-shop-data.marts.bought_together` as
          select a.sku, b.sku as other_sku, count(*) as orders
          from `demo-shop-data.raw.order_items` as a
          join `demo-shop-data.raw.order_items` as b on a.order_id = b.order_id and a.sku != b.sku
          group by 1, 2
      - name: model.shop.recommendations
        at-hour: 3.5
        mib: 700
        writes: marts.recommendations
        labels: {team: growth, cost-center: marketing}
        sql: |
          create or replace table `demo-shop-data.marts.recommendations` as
          select sku, array_agg(other_sku order by orders desc limit 5) as also_bought
          from `demo-shop-data.marts.bought_together`
          group by sku
      - name: test.shop.unique_orders_order_id
        every-minutes: 60
        mib: 90
        sql: |
          select count(*) as failures
          from (select order_id from `demo-shop-data.marts.orders` group by order_id having count(*) > 1)
      - name: test.shop.not_null_order_events_order_id
        every-minutes: 60
        mib: 120
        sql: |
          select count(*) as failures from `demo-shop-data.marts.order_events` where order_id is null

  - users: [looker@demo-shop-bi.iam.gserviceaccount.com]
    project: demo-shop-bi
    job-id: job_<<hex>>
    labels: {looker-context-user_id: <<viewer>>, looker-context-history_slug: <<hex>>, cost-center: analytics}
    comment: "-- Looker Query Context '{\"user_id\":<<viewer>>,\"history_slug\":\"<<hex>>\",\"instance_slug\":\"5eed\"}'"
    failures: 0.004
    work:
      - name: revenue
        per-weekday: 130
        mib: 310
        labels: {team: finance}
        sql: |
          SELECT
              revenue_daily.day AS revenue_daily_day,
              COALESCE(SUM(revenue_daily.gross - revenue_daily.refunds), 0) AS revenue_daily_net
          FROM `demo-shop-data.finance.revenue_daily` AS revenue_daily
          WHERE revenue_daily.day >= '<<week-ago>>' AND revenue_daily.country = '<<US|US|DE|GB>>'
          GROUP BY 1
          ORDER BY 1 DESC
          LIMIT 500
      - name: channels
        per-weekday: 90
        mib: 520
        labels: {team: growth}
        sql: |
          SELECT
              attribution.source AS attribution_source,
              SUM(attribution.revenue) / NULLIF(SUM(attribution.ad_spend), 0) AS attribution_return_on_spend
          FROM `demo-shop-data.marts.attribution` AS attribution
          WHERE attribution.order_date >= DATE_ADD(CURRENT_DATE('America/Los_Angeles'), INTERVAL -<<7|30>> DAY)
          GROUP BY 1
          ORDER BY 2 DESC
          LIMIT 500
      - name: cohorts
        per-weekday: 40
        mib: 900
        change: {days-ago: 15, oftener: 2}
        labels: {team: growth}
        sql: |
          SELECT
              DATE_TRUNC(customers.first_order, MONTH) AS customers_cohort,
              AVG(customers.lifetime_value) AS customers_average_value
          FROM `demo-shop-data.marts.customers` AS customers
          WHERE customers.segment IN (<<'new'|'new', 'returning'|'new', 'returning', 'trade'>>)
          GROUP BY 1
          ORDER BY 1
          LIMIT 500

  - users: [reports@demo-shop-bi.iam.gserviceaccount.com]
    project: demo-shop-bi
    job-id: job_<<hex>>
    labels: {requestor: looker_studio, looker_studio_report_id: <<name>>, cost-center: analytics}
    work:
      - name: weekly-trading
        per-weekday: 220
        mib: 420
        labels: {team: finance}
        sql: |
          SELECT t0.day, t0.method, SUM(t0.gross) AS t0_qt_gross
          FROM `demo-shop-data.finance.revenue_daily` AS t0
          WHERE t0.day BETWEEN DATE '<<week-ago>>' AND DATE '<<today>>' AND t0.country = '<<US|DE|GB|FR>>'
          GROUP BY t0.day, t0.method
      - name: warehouse-stock
        per-weekday: 190
        mib: 60
        labels: {team: operations, cost-center: operations}
        sql: |
          SELECT t0.category, SUM(t0.on_hand) AS t0_qt_on_hand
          FROM `demo-shop-data.marts.stock_levels` AS t0
          WHERE t0.warehouse = '<<north|south>>'
          GROUP BY t0.category

  - users: [metabase@demo-shop-bi.iam.gserviceaccount.com]
    project: demo-shop-bi
    job-id: <<uuid>>
    comment: -- Metabase
    work:
      - name: customer-value
        per-weekday: 110
        mib: 380
        change: {days-ago: 24, comment: '-- Metabase:: userID: <<viewer>> queryType: native queryHash: <<hex>>'}
        sql: |
          SELECT country, segment, COUNT(*) AS customers, AVG(lifetime_value) AS average_value
          FROM `demo-shop-data.marts.customers`
          GROUP BY country, segment
          ORDER BY customers DESC
      - name: order-lookup
        per-weekday: 70
        mib: 140
        sql: |
          SELECT order_id, status, order_date, revenue FROM `demo-shop-data.marts.orders` WHERE customer_id = <<number>>

  - users:
      - analyst-1@shop.example
      - analyst-2@shop.example
      - analyst-3@shop.example
      - controller-1@shop.example
      - analyst-4@shop.example
      - engineer-1@shop.example
      - marketer-1@shop.example
      - engineer-2@shop.example
    project: demo-shop-analytics
    job-id: bquxjob_<<hex>>
    failures: 0.09
    work:
      - name: sales
        per-weekday: 70
        mib: 520
        sql: |
          SELECT <<country|channel|status|order_date>>, <<SUM(revenue)|COUNT(*)|AVG(units)>> AS value
          FROM `demo-shop-data.marts.orders`
          WHERE order_date >= '<<some-day>>'
          GROUP BY 1
          ORDER BY 2 DESC
      - name: funnel
        per-weekday: 22
        mib: 2100
        sql: |
          -- conversion by <<source|device>>, for the weekly review
          WITH daily AS (
            SELECT session_date, source, device, COUNTIF(converted) AS orders, COUNT(*) AS sessions
            FROM `demo-shop-data.marts.sessions`
            WHERE session_date BETWEEN '<<some-day>>' AND '<<today>>'
            GROUP BY ALL
          )
          SELECT <<source|device>>, SAFE_DIVIDE(SUM(orders), SUM(sessions)) AS conversion
          FROM daily
          GROUP BY 1
      - name: peek
        per-weekday: 3
        mib: 9000
        sql: |
          select * from `demo-shop-data.raw.<<orders|payments|shipments|order_items>>` limit <<10|100>>
      - name: support
        per-weekday: 20
        mib: 260
        sql: |
          SELECT c.customer_id, c.segment, o.order_id, o.status
          FROM `demo-shop-data.raw.customers` c
          JOIN `demo-shop-data.marts.orders` o USING (customer_id)
          WHERE c.email = 'customer<<number>>@mail.example'
      - name: saved-query
        per-weekday: 16
        mib: 700
        sql: |
          SELECT source, SUM(revenue) AS revenue, SUM(ad_spend) AS ad_spend
          FROM `demo-shop-data.marts.attribution`
          WHERE order_date >= '<<week-ago>>'
          GROUP BY source

  - users: [checkout-monitor@demo-shop-analytics.iam.gserviceaccount.com]
    project: demo-shop-analytics
    job-id: job_<<hex>>
    labels: {team: operations, cost-center: engineering}
    work:
      - name: freshness
        every-minutes: 3
        mib: 24
        sql: |
          SELECT MAX(placed_at) AS newest_order FROM `demo-shop-data.raw.orders`

  - users: [controller-1@shop.example]
    project: demo-shop-analytics
    job-id: sheets_dataconnector_scheduled_<<hex>>
    labels: {sheets_trigger: schedule, cost-center: finance}
    work:
      - name: payroll
        at-hour: 7
        on: MONDAY
        row-security: true
        mib: 40
        sql: |
          SELECT department, SUM(gross_pay) AS payroll FROM `demo-shop-data.finance.payroll` GROUP BY department

  - users: [scheduler@demo-shop-analytics.iam.gserviceaccount.com]
    project: demo-shop-analytics
    job-id: scheduled_query_<<uuid>>
    labels: {data_source_id: scheduled_query, dts_config_id: <<name>>}
    work:
      - name: landing-pages
        every-minutes: 180
        mib: 2600
        sql: |
          SELECT page_location, COUNT(DISTINCT user_pseudo_id) AS visitors
          FROM `demo-shop-data.web_analytics.events_*`
          WHERE _TABLE_SUFFIX >= '<<shard>>' AND event_name = 'page_view'
          GROUP BY page_location
      - name: mailing-list
        every-minutes: 360
        mib: 1100
        writes: exports.mailing_list
        sql: |
          SELECT customer_id, country, segment FROM `demo-shop-data.marts.customers` WHERE orders > 0
      - name: churn-model
        at-hour: 4
        on: SUNDAY
        mib: 900
        writes: marts.churn_model
        sql: |
          CREATE OR REPLACE MODEL `demo-shop-data.marts.churn_model`
          OPTIONS (model_type = 'logistic_reg', input_label_cols = ['churned']) AS
          SELECT country, segment, orders, lifetime_value, first_order < '<<week-ago>>' AND orders = 1 AS churned
          FROM `demo-shop-data.marts.customers`
      - name: payment-mix
        every-minutes: 60
        mib: 900
        sql: |
          SELECT method, status, COUNT(*) AS payments, SUM(amount) AS amount
          FROM `demo-shop-data.raw.payments`
          GROUP BY method, status
      - name: ledger-week
        at-hour: 6
        mib: 30000
        labels: {team: finance}
        sql: |
          SELECT account, entry_id, amount FROM `demo-shop-data.finance.ledger_lines` WHERE booked_on >= '<<week-ago>>'
      - name: error-digest
        at-hour: 5
        mib: 800
        sql: |
          SELECT service, message FROM `demo-shop-data.raw.app_logs` WHERE logged_at >= TIMESTAMP('<<week-ago>>') AND severity = 'ERROR'
      - name: late-parcels
        every-minutes: 120
        mib: 1600
        cancelled: 0.5
        sql: |
          SELECT s.order_id, s.carrier_status
          FROM `demo-shop-data.raw.shipments` AS s
          JOIN `demo-shop-data.raw.orders` AS o USING (order_id)
          WHERE s.scanned_at > TIMESTAMP_ADD(o.placed_at, INTERVAL 3 DAY)
      # A finding that has been fixed: this ran every half hour, and now runs after its table is built.
      - name: segment-sizes
        every-minutes: 30
        stops-days-ago: 20
        mib: 1300
        writes: exports.segment_sizes
        sql: |
          SELECT segment, country, COUNT(*) AS customers FROM `demo-shop-data.marts.customers` GROUP BY segment, country
      - name: segment-sizes
        at-hour: 2.5
        starts-days-ago: 20
        mib: 1300
        writes: exports.segment_sizes
        sql: |
          SELECT segment, country, COUNT(*) AS customers FROM `demo-shop-data.marts.customers` GROUP BY segment, country
      - name: segment-report
        at-hour: 8
        mib: 10
        sql: |
          SELECT segment, customers FROM `demo-shop-data.exports.segment_sizes`

  - users: [warehouse-app@demo-shop-data.iam.gserviceaccount.com]
    project: demo-shop-data
    job-id: job_<<hex>>
    labels: {team: operations, cost-center: operations}
    work:
      - name: mark-shipped
        per-weekday: 110
        mib: 700
        writes: raw.shipments
        sql: |
          UPDATE `demo-shop-data.raw.shipments` SET carrier_status = 'shipped' WHERE order_id = <<number>>

  - users: [bigquery-adminbot@system.gserviceaccount.com]
    project: demo-shop-data
    job-id: materialized_view_refresh_<<hex>>
    work:
      - name: top-searches
        every-minutes: 60
        mib: 900
        writes: marts.top_searches
        reads: [raw.searches]
        sql: CALL BQ.REFRESH_MATERIALIZED_VIEW('demo-shop-data.marts.top_searches')

  # The one project on a reservation, which has no baseline and autoscales.
  - users: [features@demo-shop-science.iam.gserviceaccount.com]
    project: demo-shop-science
    reserved: true
    job-id: job_<<hex>>
    labels: {team: growth, cost-center: marketing}
    work:
      - name: fraud-scores
        every-minutes: 360
        mib: 300
        slots: 70
        sql: |
          SELECT order_id, amount / AVG(amount) OVER (PARTITION BY method) AS oddness
          FROM `demo-shop-data.raw.payments`
          WHERE captured_at > CURRENT_TIMESTAMP() - INTERVAL 1 DAY
      - name: visitor-features
        at-hour: 4.5
        mib: 9000
        slots: 130
        sql: |
          SELECT visitor_id, APPROX_QUANTILES(pages, 10) AS depth
          FROM `demo-shop-data.marts.sessions`
          WHERE session_date >= '<<week-ago>>'
          GROUP BY visitor_id

  # Notebooks that were put on a schedule, with the faults that the SQL rules look for.
  - users: [notebooks@demo-shop-analytics.iam.gserviceaccount.com]
    project: demo-shop-analytics
    job-id: job_<<hex>>
    labels: {team: growth, cost-center: marketing}
    work:
      - name: campaign-lift
        at-hour: 5.2
        mib: 6400
        sql: |
          WITH visits AS (
            SELECT source, visitor_id, COUNT(*) AS sessions
            FROM `demo-shop-data.marts.sessions`
            WHERE EXTRACT(MONTH FROM session_date) = 12 AND REGEXP_CONTAINS(source, r'.*mail.*') AND device != NULL
            GROUP BY source, visitor_id
          ),
          sources AS (SELECT source, COUNT(*) AS visitors FROM visits GROUP BY source)
          SELECT v.visitor_id, s.source, v.sessions / s.visitors AS weight, s.visitors
          FROM visits AS v JOIN sources AS s USING (source)
      - name: every-offer
        at-hour: 5.3
        mib: 6200
        sql: |
          SELECT c.customer_id, p.sku, NTILE(10) OVER (ORDER BY c.lifetime_value) AS decile
          FROM `demo-shop-data.marts.customers` AS c, `demo-shop-data.raw.products` AS p
          ORDER BY c.customer_id
      - name: all-time-pages
        at-hour: 5.4
        mib: 7000
        sql: |
          CREATE TEMP FUNCTION section(url STRING) RETURNS STRING LANGUAGE js AS 'return url.split("/")[3]';
          SELECT section(page_location) AS section, COUNT(*) AS views
          FROM `demo-shop-data.web_analytics.events_*`
          GROUP BY section
      - name: old-export
        at-hour: 5.6
        mib: 6200
        reads: [raw.orders]
        sql: |
          SELECT country, channel, status FROM [demo-shop-data:raw.orders]
      - name: open-orders
        at-hour: 5.7
        mib: 8400
        reads: [marts.orders]
        sql: |
          SELECT order_id, country, revenue FROM `demo-shop-data.marts.orders_view` WHERE status = 'open'

# A table has `gib` of logical data, a `compression` ratio, a `long-term` share, and a share that is
# `rewritten` each day, with more after a month's end. It may have stood still for `idle-days`, come
# in daily `shards`, be streamed into, and have `columns` and a `partition` column. All are two years old.
datasets:
  - name: raw
    model: LOGICAL
    tables:
      - {name: page_views, gib: 2300, compression: 11, long-term: 0.55, rewritten: 0.002, partition: viewed_at, columns: [viewed_at TIMESTAMP, visitor_id INT64, path STRING]}
      - {name: orders, gib: 11, compression: 5, long-term: 0.5, rewritten: 0.02, columns: [order_id INT64, customer_id INT64, placed_at TIMESTAMP, status STRING]}
      - {name: order_items, gib: 14, compression: 6, long-term: 0.5, rewritten: 0.02, columns: [order_id INT64, sku STRING, quantity INT64]}
      - {name: payments, gib: 8, compression: 4, long-term: 0.6, rewritten: 0.01, columns: [order_id INT64, captured_at TIMESTAMP, method STRING, status STRING]}
      - {name: shipments, gib: 9, compression: 7, long-term: 0.6, rewritten: 0.01, columns: [order_id INT64, scanned_at TIMESTAMP, carrier_status STRING]}
      - {name: customers, gib: 6, compression: 3, rewritten: 0.05, columns: [customer_id INT64, email STRING, country STRING]}
      - {name: products, gib: 0.2, compression: 4, rewritten: 1}
      - {name: ad_spend, gib: 0.4, compression: 6, long-term: 0.7, idle-days: 9}
      - {name: searches, gib: 1, compression: 6, rewritten: 0.9, columns: [term STRING]}
      - {name: app_logs, gib: 900, compression: 12, long-term: 0.85, streamed-gib: 2, partition: logged_at, columns: [logged_at TIMESTAMP, service STRING, severity STRING]}
  - name: web_analytics
    model: PHYSICAL
    tables:
      - {name: events_, shards: 60, gib: 25, compression: 14, idle-days: 999, columns: [event_name STRING, page_location STRING]}
  - name: marts
    model: PHYSICAL
    tables:
      - {name: attribution, gib: 64, compression: 3.5, rewritten: 1, partition: order_date, columns: [order_date DATE, source STRING]}
      - {name: customers, gib: 12, compression: 3, rewritten: 1, cluster: [country], columns: [customer_id INT64, country STRING, segment STRING]}
      - {name: sessions, gib: 180, compression: 7, long-term: 0.4, rewritten: 0.1, partition: session_date, columns: [session_date DATE, visitor_id INT64, source STRING]}
      - {name: orders, gib: 9, compression: 5, long-term: 0.5, rewritten: 0.6, partition: order_date, columns: [order_id INT64, customer_id INT64, order_date DATE]}
      - {name: order_events, gib: 2, compression: 6, rewritten: 0.5, columns: [order_id INT64, event STRING, event_time TIMESTAMP]}
      - {name: stock_levels, gib: 0.1, compression: 4, rewritten: 24}
      - {name: bought_together, gib: 0.7, compression: 4, rewritten: 1}
      - {name: recommendations, gib: 0.1, compression: 4, rewritten: 1}
      - {name: top_searches, gib: 0.05, compression: 4, rewritten: 24, type: MATERIALIZED VIEW}
  - name: finance
    model: LOGICAL
    tables:
      - {name: ledger_lines, gib: 620, compression: 7, long-term: 0.1, month-end-rewritten: 0.3, columns: [entry_id INT64, booked_on DATE, account STRING]}
      - {name: revenue_daily, gib: 0.5, compression: 4, rewritten: 1}
      - {name: payroll, gib: 0.05, compression: 3, long-term: 0.6}
  - name: archive
    model: LOGICAL
    tables:
      - {name: orders_2019_backup, gib: 140, compression: 5, long-term: 1, idle-days: 999}
      - {name: clickstream_2021, gib: 330, compression: 2.5, long-term: 1, idle-days: 999}
      - {name: legacy_funnel, gib: 0.1, compression: 4, idle-days: 33}
      - {name: orders_before_migration, gib: 10, compression: 5, long-term: 1, idle-days: 999, type: SNAPSHOT}
  - name: scratch
    model: LOGICAL
    tables:
      - {name: cohort_test, gib: 95, compression: 3, long-term: 1, idle-days: 999}
      - {name: sessions_sample, gib: 60, compression: 3, long-term: 1, idle-days: 999}
  - name: exports
    model: LOGICAL
    tables:
      - {name: mailing_list, gib: 0.8, compression: 3, rewritten: 4}
      - {name: segment_sizes, gib: 0.001, compression: 3, rewritten: 1}
