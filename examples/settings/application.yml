# An application's settings with one usual mistake: acks=1.
spring:
  kafka:
    bootstrap-servers: kafka1:9092,kafka2:9092
    producer:
      acks: 1
      compression-type: lz4
    consumer:
      group-id: billing
      auto-offset-reset: earliest
