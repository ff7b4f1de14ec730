package io.mqlab.cli.support;

/** OpenMessaging Benchmark files for the commands to read. */
public final class OmbSamples {
  public static final String WORKLOAD =
      """
      name: orders, by region
      topics: 3
      partitionsPerTopic: 1
      keyDistributor: "RANDOM_NANO"
      messageSize: 200
      useRandomizedPayloads: true
      randomBytesRatio: 0.7
      subscriptionsPerTopic: 2
      consumerPerSubscription: 1
      producersPerTopic: 2
      producerRate: 40000
      consumerBacklogSizeGB: 0
      testDurationMinutes: 7
      """;
  public static final String KAFKA_DRIVER =
      """
      name: Ours
      driverClass: io.openmessaging.benchmark.driver.kafka.KafkaBenchmarkDriver
      replicationFactor: 3
      topicConfig: |
        min.insync.replicas=2
      commonConfig: |
        bootstrap.servers=PLAINTEXT://a.invalid:9093,b.invalid:9093
        # A comment.
        request.timeout.ms = 20000
      producerConfig: |
        linger.ms=3
      consumerConfig: |
        enable.auto.commit=false
        group.id=overwritten
      """;
  public static final String ROCKET_DRIVER =
      """
      name: Ours
      driverClass: io.openmessaging.benchmark.driver.rocketmq.RocketMQBenchmarkDriver
      namesrvAddr: a.invalid:9876;b.invalid
      clusterName: DefaultCluster
      autoBatch: TRUE
      batchCQ: True
      backpressureConcurrency: 64
      """;

  private OmbSamples() {}
}
