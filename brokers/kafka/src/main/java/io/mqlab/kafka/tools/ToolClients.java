package io.mqlab.kafka.tools;

import static io.mqlab.api.BadInputException.refuseIf;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Names;
import io.mqlab.kafka.admin.AdminCalls;
import io.mqlab.kafka.admin.ConnectFailure;
import io.mqlab.kafka.client.ClientErrors;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.ByteBufferDeserializer;
import org.apache.kafka.common.utils.internals.AppInfoParser;

/**
 * Makes the clients of the commands that stand in for Kafka's tools. They get the given properties
 * and none of mqlab's defaults.
 */
public final class ToolClients {
  private static final Duration REACH_TIME = Duration.ofSeconds(5);
  private static final Duration CREATE_TIME = Duration.ofSeconds(60);

  private final Map<String, String> properties;

  public ToolClients(Map<String, String> properties) {
    refuseIf(
        properties.getOrDefault("bootstrap.servers", "").isBlank(),
        "no broker is named. Give --bootstrap-server HOST:PORT.");
    this.properties = Map.copyOf(properties);
  }

  public static String version() {
    return AppInfoParser.getVersion();
  }

  public ToolProducer producer(String topic) {
    return new ToolProducer(producing(), topic);
  }

  /** Nothing looks into the keys and values, so they are left in the buffer that was fetched. */
  public ToolConsumer consumer() {
    return new ToolConsumer(consuming(ByteBufferDeserializer.class));
  }

  public RoundTripTimer roundTrips(String topic) {
    return new RoundTripTimer(producing(), consuming(ByteArrayDeserializer.class), topic);
  }

  /** Complaints about names that the clients ignore, and that look like slips of the finger. */
  public List<String> likelyMisspellings(boolean producing) {
    Set<String> own = producing ? ProducerConfig.configNames() : ConsumerConfig.configNames();
    return properties.keySet().stream()
        .sorted()
        .filter(name -> !own.contains(name) && Names.resemblesAny(name, own))
        .map(name -> String.valueOf(Names.unknown("client setting", name, own).getMessage()))
        .toList();
  }

  /**
   * Asks the cluster whether it lacks a topic. A client that cannot connect only keeps trying, so
   * this is also how to learn that.
   *
   * @throws CannotRunException if no broker answers or lets us in
   */
  public boolean lacks(String topic) {
    try {
      ask(
          admin ->
              AdminCalls.await(admin.describeTopics(List.of(topic)).allTopicNames(), REACH_TIME));
      return false;
    } catch (TimeoutException | AuthenticationException e) {
      throw unreachable(e);
    } catch (KafkaException e) {
      return e instanceof UnknownTopicOrPartitionException;
    }
  }

  public void create(String topic, int partitions, short replicas) {
    NewTopic wanted = new NewTopic(topic, partitions, replicas);
    try {
      ask(admin -> AdminCalls.await(admin.createTopics(List.of(wanted)).all(), CREATE_TIME));
    } catch (TopicExistsException madeMeanwhile) {
      // That will do.
    } catch (KafkaException e) {
      throw ClientErrors.failure("cannot create the topic " + topic, e);
    }
  }

  /** Each metric's value by "group:name:tags", in that order. */
  static Map<String, Object> byName(Map<MetricName, ? extends Metric> metrics) {
    Map<String, Object> values = new TreeMap<>();
    metrics.forEach(
        (id, metric) ->
            values.put(id.group() + ":" + id.name() + ":" + id.tags(), metric.metricValue()));
    return values;
  }

  private CannotRunException unreachable(KafkaException error) {
    String why = String.valueOf(ConnectFailure.explain(properties, error).getMessage());
    return new CannotRunException(why.replace("--config ", "--command-config "), error);
  }

  private <T> T ask(Function<Admin, T> question) {
    Map<String, Object> settings = new HashMap<>(properties);
    // These are meant for the measured client, and would cut the question short.
    settings.keySet().removeAll(Set.of("retries", "request.timeout.ms", "default.api.timeout.ms"));
    Admin admin = ClientErrors.construct(() -> Admin.create(settings));
    try {
      return question.apply(admin);
    } finally {
      admin.close(Duration.ZERO);
    }
  }

  private Map<String, Object> producing() {
    Map<String, Object> settings = new HashMap<>(properties);
    settings.put("key.serializer", ByteArraySerializer.class);
    settings.put("value.serializer", ByteArraySerializer.class);
    return settings;
  }

  private Map<String, Object> consuming(Class<?> deserializer) {
    Map<String, Object> settings = new HashMap<>(properties);
    settings.put("key.deserializer", deserializer);
    settings.put("value.deserializer", deserializer);
    return settings;
  }
}
