package io.mqlab.kafka.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mqlab.api.app.AppSession;
import io.mqlab.api.app.Message;
import io.mqlab.api.broker.Advice;
import io.mqlab.api.broker.Producer;
import io.mqlab.api.broker.Requests;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.kafka.admin.NodeLeaders;
import io.mqlab.kafka.admin.ReplicaChanges;
import io.mqlab.kafka.admin.RunTopics;
import io.mqlab.kafka.client.KafkaRequests;
import io.mqlab.kafka.client.OfficialProducer;
import io.mqlab.kafka.files.BrokerSetting;
import io.mqlab.kafka.settings.ClientSettings;
import io.mqlab.kafka.settings.KafkaAdvice;
import io.mqlab.kafka.settings.ServerSettings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.utils.internals.AppInfoParser;

/** Feeds and watches the user's application on a started Kafka cluster. */
public final class KafkaAppSession implements AppSession {
  private final ClientSettings clients;
  private final Scenario scenario;
  private final Supplier<Set<String>> topics;
  private final Admin admin;
  private final GroupPositions groups;
  private final KafkaRequests requests = new KafkaRequests();

  public KafkaAppSession(ClientSettings clients, Supplier<Set<String>> topics) {
    this.clients = clients;
    this.scenario = clients.scenario();
    this.topics = topics;
    this.admin = Admin.create(clients.admin());
    this.groups = new GroupPositions(admin);
  }

  @Override
  public boolean keepsLog() {
    return true;
  }

  @Override
  public Input input(String topic) {
    OfficialProducer producer =
        new OfficialProducer(clients.producer(), List.of(topic), NodeLeaders::nodeName);
    return new Input() {
      @Override
      public void send(Message message, Producer.Callback callback) {
        ProducerRecord<byte[], byte[]> record =
            new ProducerRecord<>(
                topic,
                message.key().isEmpty() ? null : message.key().getBytes(UTF_8),
                message.body().getBytes(UTF_8));
        message.headers().forEach((name, text) -> record.headers().add(name, text.getBytes(UTF_8)));
        producer.send(record, callback);
      }

      @Override
      public void close() {
        producer.close();
      }
    };
  }

  @Override
  public Reader reader(List<String> names) {
    return new TopicReader(clients, groups, names);
  }

  @Override
  public Set<String> topics() {
    return topics.get();
  }

  @Override
  public Optional<Position> position(String topic) {
    return groups.in(topic);
  }

  @Override
  public OptionalInt readers(String topic) {
    return groups.members();
  }

  @Override
  public Requests requests() {
    return requests;
  }

  @Override
  public int brokers() {
    return scenario.cluster().nodes();
  }

  @Override
  public String client() {
    return "your application, fed by kafka-clients " + AppInfoParser.getVersion();
  }

  @Override
  public Map<String, String> settings() {
    Map<String, String> settings =
        new TreeMap<>(Scope.BROKER.qualify(new ServerSettings(scenario).all()));
    settings.putAll(Scope.TOPIC.qualify(scenario.settings().in(Scope.TOPIC)));
    return settings;
  }

  @Override
  public List<?> abilities() {
    return List.of((Advice) this::explain, new ReplicaChanges(new RunTopics(admin, clients)));
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }

  private Optional<Advice.Cause> explain(Advice.Anomaly anomaly) {
    if (anomaly == Advice.Anomaly.SKIPPED) {
      return Optional.of(
          new Advice.Cause(
              "A consumer with no committed offset starts at the end of the log, unless it is told"
                  + " otherwise.",
              "Set auto.offset.reset=earliest, and keep one group.id across restarts."));
    }
    Map<String, String> inForce = settings();
    new ServerSettings(scenario)
        .all()
        .forEach(
            (key, value) -> inForce.putIfAbsent("topic." + BrokerSetting.topicName(key), value));
    inForce.put(
        "topic.replication.factor", inForce.getOrDefault("broker.default.replication.factor", ""));
    requests.weakAcks().ifPresent(acks -> inForce.put("producer.acks", acks));
    return new KafkaAdvice(inForce, scenario.faults(), scenario.settings()).explain(anomaly);
  }
}
