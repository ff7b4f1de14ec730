package io.mqlab.rabbitmq.admin;

import com.rabbitmq.client.ShutdownSignalException;
import com.rabbitmq.client.impl.ClientVersion;
import io.mqlab.ability.support.UnsafeSettings;
import io.mqlab.api.app.AppSession;
import io.mqlab.api.broker.Advice;
import io.mqlab.api.broker.Requests;
import io.mqlab.api.scenario.Scope;
import io.mqlab.rabbitmq.client.AmqpConnection;
import io.mqlab.rabbitmq.client.AmqpRequests;
import io.mqlab.rabbitmq.client.AnyNode;
import io.mqlab.rabbitmq.client.Connector;
import io.mqlab.rabbitmq.client.QueueInput;
import io.mqlab.rabbitmq.client.QueueReader;
import io.mqlab.rabbitmq.settings.QueuePlan;
import io.mqlab.rabbitmq.settings.QueueType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Feeds and watches the user's application on a started RabbitMQ cluster. */
final class RabbitAppSession implements AppSession {
  private static final Pattern DECLARED_OTHERWISE =
      Pattern.compile("inequivalent arg \\\\?'([\\w-]+)");

  private final OpenRabbit cluster;
  private final QueuePlan plan;
  private final NodeAgents agents;
  private final Connector connector;
  private final Map<String, String> server;
  private final AnyNode nodes;
  private final AmqpRequests requests = new AmqpRequests();

  RabbitAppSession(
      OpenRabbit cluster,
      QueuePlan plan,
      NodeAgents agents,
      Connector connector,
      Map<String, String> server) {
    this.server = server;
    this.cluster = cluster;
    this.plan = plan;
    this.agents = agents;
    this.connector = connector;
    this.nodes = new AnyNode(connector, "watch");
  }

  @Override
  public boolean keepsLog() {
    return false;
  }

  @Override
  public Input input(String queue) {
    return new QueueInput(connector, queue);
  }

  @Override
  public Reader reader(List<String> queues) {
    return new QueueReader(
        connector, queues, queue -> position(queue).filter(it -> it.waiting() == 0).isPresent());
  }

  @Override
  public Set<String> topics() {
    return cluster.topics();
  }

  @Override
  public Optional<Position> position(String queue) {
    return new AgentAdmin(agents).depth(queue).map(held -> new Position(List.of(), Map.of(), held));
  }

  @Override
  public OptionalInt readers(String queue) {
    try {
      AmqpConnection connection = nodes.connect();
      try {
        return OptionalInt.of(connection.channel().queueDeclarePassive(queue).getConsumerCount());
      } finally {
        connection.close(Connector.GOODBYE_TIME);
      }
    } catch (IOException | ShutdownSignalException inAFault) {
      return OptionalInt.empty();
    }
  }

  @Override
  public Requests requests() {
    return requests;
  }

  @Override
  public Optional<String> likelyCause(String log) {
    Matcher refusal = DECLARED_OTHERWISE.matcher(log);
    if (refusal.find()) {
      String argument = refusal.group(1);
      return Optional.of(
          "It declares a queue with another %s than mqlab created it with. Give --set queue.%s=%s."
              .formatted(
                  argument,
                  argument,
                  argument.equals("x-queue-type")
                      ? "classic, which is what a queue with no type is"
                      : "ITS-VALUE"));
    }
    return Optional.of("The broker refused its login, which is in MQLAB_URL and AMQP_URL.")
        .filter(any -> log.contains("ACCESS_REFUSED"));
  }

  @Override
  public int brokers() {
    return agents.names().size();
  }

  @Override
  public String client() {
    return "your application, fed by amqp-client " + ClientVersion.VERSION;
  }

  @Override
  public Map<String, String> settings() {
    Map<String, String> settings = new TreeMap<>(plan.rules().inForce());
    settings.putAll(Scope.BROKER.qualify(server));
    return settings;
  }

  @Override
  public List<?> abilities() {
    List<Object> abilities = new ArrayList<>(List.of((Advice) this::explain));
    List<String> queues = plan.scenario().app().orElseThrow().topics();
    if (plan.rules().type() == QueueType.QUORUM && !queues.isEmpty()) {
      abilities.add(
          new ReplicaChanges(
              agents, queues, new NodeLeaders(agents, queues.get(0), QueueType.QUORUM, 1)));
    }
    return abilities;
  }

  @Override
  public void close() {
    connector.close();
  }

  private Optional<Advice.Cause> explain(Advice.Anomaly anomaly) {
    return switch (anomaly) {
      case SKIPPED ->
          UnsafeSettings.when(
              requests.autoAcks(),
              "It consumes with auto-ack, so the broker forgets a message as it sends it.",
              "Turn auto-ack off.");
      case ERASED ->
          UnsafeSettings.when(
                  requests.publishesTransient() && plan.rules().type() != QueueType.QUORUM,
                  "Its messages are transient, and a classic queue forgets those in a restart.",
                  "Publish with delivery mode 2, and wait for publisher confirms.")
              .or(
                  () ->
                      UnsafeSettings.when(
                          requests.publishesUnconfirmed(),
                          "It publishes with no confirms, so it cannot know whether the broker has"
                              + " a message.",
                          "Turn publisher confirms on, and wait for them."));
      case DUPLICATED, REORDERED -> Optional.empty();
    };
  }
}
