package io.mqlab.rocketmq.admin;

import static io.mqlab.rocketmq.admin.AdminClient.POLL_MS;

import io.mqlab.api.app.AppSession;
import io.mqlab.api.broker.Advice;
import io.mqlab.api.broker.Requests;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.rocketmq.client.RocketRequests;
import io.mqlab.rocketmq.client.TopicInput;
import io.mqlab.rocketmq.settings.ClientSettings;
import io.mqlab.rocketmq.settings.RocketAdvice;
import io.mqlab.rocketmq.settings.ServerSettings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Feeds and watches the user's application on a started RocketMQ cluster. */
record RocketAppSession(OpenRocket cluster, ClientSettings clients, MasterQueues masters)
    implements AppSession {
  private static final String TIMED = "rmq_sys_wheel_timer";

  @Override
  public boolean keepsLog() {
    return true;
  }

  @Override
  public Input input(String topic) {
    return new TopicInput(clients, topic, masters::partition);
  }

  @Override
  public Reader reader(List<String> topics) {
    return new TopicReader(new Probes(masters.admin(), clients), masters, topics);
  }

  /** A push consumer commits a message that failed, once it has sent it back for a retry. */
  @Override
  public Set<String> topics() {
    Set<String> listed =
        masters
            .admin()
            .ask(api -> api.getTopicListFromNameServer(POLL_MS).getTopicList())
            .orElse(Set.of());
    Set<String> topics = new TreeSet<>(listed);
    Set<String> users = cluster.topics();
    topics.removeIf(it -> !users.contains(it) && !it.startsWith("%") && !it.equals(TIMED));
    topics.add(MasterQueues.DELAYED);
    if (!Boolean.parseBoolean(settings().get("broker.timerWheelEnable"))) {
      topics.remove(TIMED);
    }
    return topics;
  }

  @Override
  public Optional<Position> position(String topic) {
    return masters.position(topic);
  }

  @Override
  public OptionalInt readers(String topic) {
    return masters.readers(topic);
  }

  @Override
  public Requests requests() {
    return new RocketRequests();
  }

  @Override
  public Optional<String> likelyCause(String log) {
    return Optional.of("It sends timed messages. Give --set broker.timerWheelEnable=true.")
        .filter(any -> log.contains("timerWheelEnable"));
  }

  @Override
  public int brokers() {
    return clients.scenario().cluster().nodes();
  }

  @Override
  public String client() {
    return "your application, fed by " + ClientSettings.library();
  }

  @Override
  public Map<String, String> settings() {
    return Scope.BROKER.qualify(new ServerSettings(clients.scenario()).all());
  }

  @Override
  public List<?> abilities() {
    Scenario scenario = clients.scenario();
    Set<String> releases =
        Stream.ofNullable(scenario.cluster().version()).collect(Collectors.toSet());
    Advice ofBrokers = new RocketAdvice(settings(), releases, scenario.faults().cutsPower());
    return List.of(
        (Advice)
            anomaly -> ofBrokers.explain(anomaly).filter(any -> anomaly == Advice.Anomaly.ERASED));
  }

  /** Its cluster closes the one client that they share. */
  @Override
  public void close() {}
}
