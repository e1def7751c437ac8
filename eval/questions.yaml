# Questions about examples/acme, with its service graph. A language model wrote
# the questions and worked out each answer by reading the example's files; no
# answer came from ccg. Each line of an answer is one hop further away.
questions:
  - id: breaks-orders-db
    ask: orders-db is down. What breaks?
    kind: breaks
    about: resource:orders-db
    expect: [
      component:checkout-service, component:order-worker,
      api:checkout-api, component:web-shop, component:mobile-gateway,
      api:mobile-api,
      component:mobile-app]

  - id: breaks-ledger-db
    ask: We are failing over ledger-db tonight. What is affected?
    kind: breaks
    about: resource:ledger-db
    # Only the traces show that order-worker calls payments-service.
    expect: [
      component:payments-service,
      api:payments-api, component:checkout-service, component:order-worker,
      api:checkout-api, component:web-shop, component:mobile-gateway,
      api:mobile-api,
      component:mobile-app]

  - id: breaks-fraud-features
    ask: What stops working if the fraud-features cache is lost?
    kind: breaks
    about: resource:fraud-features
    # The traces know fraud-scoring as risk-model-server.
    expect: [
      component:fraud-scoring,
      component:payments-service, component:checkout-service,
      api:payments-api, component:order-worker, api:checkout-api, component:web-shop, component:mobile-gateway,
      api:mobile-api,
      component:mobile-app]

  - id: breaks-mail-relay
    ask: mail-relay is refusing connections. What is affected?
    kind: breaks
    about: resource:mail-relay
    expect: [
      component:email-service,
      component:shipping-service, component:order-worker]

  - id: breaks-products-db
    ask: What breaks if products-db fails?
    kind: breaks
    about: resource:products-db
    expect: [
      component:product-service,
      api:product-api, component:web-shop, component:mobile-gateway, component:checkout-service,
      api:mobile-api, api:checkout-api,
      component:mobile-app]

  - id: breaks-mobile-api
    ask: What breaks if mobile-api stops answering?
    kind: breaks
    about: api:mobile-api
    expect: [component:mobile-app]

  - id: page-orders-db
    ask: orders-db is down. Which teams do we page?
    kind: page
    about: resource:orders-db
    expect: [
      group:checkout,
      group:fulfilment,
      group:apps]

  - id: page-fraud-scoring
    ask: fraud-scoring is timing out. Which teams are affected and need a page?
    kind: page
    about: component:fraud-scoring
    expect: [
      group:risk,
      group:payments, group:checkout,
      group:fulfilment, group:apps]

  - id: page-shipments-db
    ask: Which teams do we page if shipments-db fails?
    kind: page
    about: resource:shipments-db
    expect: [group:fulfilment]

  - id: page-product-images
    ask: The product-images bucket is unreachable. Which teams do we page?
    kind: page
    about: resource:product-images
    expect: [
      group:merchandising,
      group:apps, group:checkout]

  - id: needs-checkout-service
    ask: What does checkout-service depend on, directly or not?
    kind: needs
    about: component:checkout-service
    expect: [
      resource:orders-db, resource:order-events, component:money-lib, api:payments-api, api:product-api, component:payments-service, component:product-service, component:fraud-scoring,
      resource:ledger-db, resource:products-db, resource:product-images, resource:fraud-features]

  - id: needs-order-worker
    ask: order-worker is failing. Which of its dependencies, at any depth, could be the cause?
    kind: needs
    about: component:order-worker
    expect: [
      resource:orders-db, resource:order-events, component:shipping-service, component:email-service, component:payments-service,
      resource:shipments-db, resource:mail-relay, resource:ledger-db, component:fraud-scoring, component:money-lib,
      resource:fraud-features]

  - id: needs-mobile-app
    ask: What has to be up for mobile-app to work?
    kind: needs
    about: component:mobile-app
    expect: [
      api:mobile-api,
      component:mobile-gateway,
      api:checkout-api, api:product-api, component:checkout-service, component:product-service,
      resource:orders-db, resource:order-events, component:money-lib, api:payments-api, component:payments-service, component:fraud-scoring, resource:products-db, resource:product-images,
      resource:ledger-db, resource:fraud-features]

  - id: needs-product-service
    ask: What does product-service depend on?
    kind: needs
    about: component:product-service
    expect: [resource:products-db, resource:product-images]

  - id: path-web-shop-ledger-db
    ask: By what shortest chain does web-shop depend on ledger-db?
    kind: path
    about: component:web-shop
    to: resource:ledger-db
    expect: [
      component:checkout-service,
      component:payments-service]

  - id: path-mobile-app-orders-db
    ask: How does mobile-app reach orders-db?
    kind: path
    about: component:mobile-app
    to: resource:orders-db
    expect: [
      api:mobile-api,
      component:mobile-gateway,
      component:checkout-service]

  - id: path-order-worker-fraud-features
    ask: Why would order-worker depend on fraud-features? Give the chain.
    kind: path
    about: component:order-worker
    to: resource:fraud-features
    expect: [
      component:payments-service,
      component:fraud-scoring]

  - id: owner-fraud-features
    ask: Who owns fraud-features, and to which groups does an unanswered page escalate?
    kind: owner
    about: resource:fraud-features
    expect: [
      group:risk,
      group:payments,
      group:engineering]
