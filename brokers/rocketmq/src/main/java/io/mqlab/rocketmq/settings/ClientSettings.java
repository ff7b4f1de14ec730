package io.mqlab.rocketmq.settings;

import io.mqlab.ability.clean.RunNames;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Topics;
import io.mqlab.check.Guarantee;
import io.mqlab.rocketmq.client.RequestHook;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.rocketmq.client.ClientConfig;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.common.MQVersion;
import org.apache.rocketmq.remoting.RPCHook;

/**
 * The settings of one run's clients: mqlab's defaults, and the user's over them.
 *
 * @param nameServers never empty, or the client would ask an outside host for them
 */
public record ClientSettings(Scenario scenario, String nameServers, String runName) {
  /** mqlab's own name for sending one message at a time, which is how RocketMQ keeps order. */
  public static final String ORDERED = "ordered";

  public static final Setters PRODUCER = new Setters(List.of(DefaultMQProducer.class));
  public static final Setters CONSUMER = new Setters(List.of(DefaultMQPushConsumer.class));

  private static final Set<String> OF_BOTH =
      Set.of(
          "clientCallbackExecutorThreads",
          "heartbeatBrokerInterval",
          "mqClientApiTimeout",
          "pollNameServerInterval",
          "useHeartbeatV2",
          "vipChannelEnabled");
  private static final Set<String> OF_PRODUCERS =
      Set.of(
          "autoBatch",
          "backPressureForAsyncSendNum",
          "backPressureForAsyncSendSize",
          "batchMaxBytes",
          "batchMaxDelayMs",
          "compressLevel",
          "compressMsgBodyOverHowmuch",
          "compressType",
          "enableBackpressureForAsyncMode",
          "maxMessageSize",
          ORDERED,
          "retryAnotherBrokerWhenNotStoreOK",
          "retryTimesWhenSendAsyncFailed",
          "retryTimesWhenSendFailed",
          "sendLatencyFaultEnable",
          "sendMsgTimeout",
          "totalBatchMaxBytes");
  private static final Set<String> OF_CONSUMERS =
      Set.of(
          "consumeConcurrentlyMaxSpan",
          "persistConsumerOffsetInterval",
          "postSubscriptionWhenPull",
          "pullBatchSize",
          "pullBatchSizeInBytes",
          "pullInterval",
          "pullThresholdForQueue",
          "pullThresholdSizeForQueue",
          "pullTimeDelayMillsWhenException");
  public static final Duration STOCK_HOLD = Duration.ofSeconds(15);
  // A broker looks over the pulls that it holds every 5 s.
  public static final Duration HOLD_SCAN = Duration.ofSeconds(6);
  private static final Duration SHORT_HOLD = Duration.ofSeconds(1);
  // A broker knows a client by its instance's name, and a killed client's successor is another.
  private static final AtomicInteger INSTANCES = new AtomicInteger();
  // Two processes of one run may have the same address, and in containers the same process id.
  private static final String PROCESS = UUID.randomUUID().toString().substring(0, 8);

  /** The client library and its version. */
  public static String library() {
    return "rocketmq-client "
        + MQVersion.getVersionDesc(MQVersion.CURRENT_VERSION).substring(1).replace('_', '.');
  }

  /** The names that a scope takes. */
  public static Set<String> offered(Scope scope) {
    Set<String> names = new TreeSet<>(OF_BOTH);
    if (scope != Scope.CONSUMER) {
      names.addAll(OF_PRODUCERS);
    }
    if (scope != Scope.PRODUCER) {
      names.addAll(OF_CONSUMERS);
    }
    if (scope == Scope.CLIENT) {
      names.addAll(AccessKeys.NAMES);
    }
    return names;
  }

  public Map<String, String> producer() {
    Map<String, String> settings = new TreeMap<>();
    // The client's own default is to retry twice, which writes duplicates that no history shows.
    settings.put("retryTimesWhenSendFailed", "0");
    settings.put("retryTimesWhenSendAsyncFailed", "0");
    settings.put("enableBackpressureForAsyncMode", "true");
    settings.put(
        ORDERED,
        String.valueOf(
            scenario.load().inFlight() == 1 || scenario.guarantee() != Guarantee.AT_LEAST_ONCE));
    return withUsers(settings, Scope.PRODUCER);
  }

  Map<String, String> consumer() {
    Map<String, String> settings = new TreeMap<>();
    // Otherwise a rebalance that meets a heartbeat stops all pulls until the next, 30 s later.
    settings.put("postSubscriptionWhenPull", "true");
    if (shortened()) {
      settings.put("pullTimeDelayMillsWhenException", "300");
    }
    return withUsers(settings, Scope.CONSUMER);
  }

  /** As {@code scope.key}. */
  public Map<String, String> inForce() {
    Map<String, String> all = Scope.PRODUCER.qualify(producer());
    all.putAll(Scope.CONSUMER.qualify(consumer()));
    return all;
  }

  /** A producer that has not been started. */
  public DefaultMQProducer newProducer(RPCHook hook) {
    DefaultMQProducer producer = new DefaultMQProducer(runName, hook);
    Map<String, String> settings = producer();
    settings.remove(ORDERED);
    configure(producer, PRODUCER, settings);
    // With the usual template, a send to a broker that lacks the topic would create it there.
    producer.setCreateTopicKey(noTemplate());
    return producer;
  }

  /** A consumer that has not been started. */
  public DefaultMQPushConsumer newConsumer(int group, RPCHook hook) {
    DefaultMQPushConsumer consumer = new DefaultMQPushConsumer(groupName(group), hook);
    configure(consumer, CONSUMER, consumer());
    return consumer;
  }

  /** The name of a topic that does not exist. */
  public String noTemplate() {
    return runName + "-none";
  }

  public String groupName(int group) {
    return RunNames.group(runName, group);
  }

  public boolean shortened() {
    return scenario.cluster().timeouts().shortened();
  }

  /**
   * How long a broker may hold a pull that finds nothing. Where no marker may end the wait it is
   * short, since the run's groups cannot be removed until then.
   */
  public Duration hold() {
    return shortened() || inUsersTopic() ? SHORT_HOLD : STOCK_HOLD;
  }

  /** There, a marker is written only when a verdict depends on it. */
  public boolean inUsersTopic() {
    return scenario.topics() instanceof Topics.Existing;
  }

  public RequestHook newHook() {
    return new RequestHook(AccessKeys.of(scenario).map(AccessKeys::signer), hold());
  }

  private void configure(ClientConfig client, Setters setters, Map<String, String> settings) {
    client.setNamesrvAddr(nameServers);
    client.setInstanceName(runName + "-" + PROCESS + "-" + INSTANCES.incrementAndGet());
    settings.forEach((key, value) -> setters.apply(client, key, value));
  }

  private Map<String, String> withUsers(Map<String, String> settings, Scope scope) {
    if (shortened()) {
      settings.put("pollNameServerInterval", "500");
      settings.put("heartbeatBrokerInterval", "1000");
      settings.put("mqClientApiTimeout", "1000");
    }
    settings.putAll(scenario.settings().in(Scope.CLIENT));
    settings.putAll(scenario.settings().in(scope));
    settings.keySet().retainAll(offered(scope));
    return settings;
  }
}
