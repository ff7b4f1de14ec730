package io.mqlab.rabbitmq.admin;

import com.fasterxml.jackson.databind.JsonNode;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import io.mqlab.api.Address;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Causes;
import io.mqlab.api.app.AppSession;
import io.mqlab.api.broker.Leaders;
import io.mqlab.api.deploy.OpenCluster;
import io.mqlab.rabbitmq.client.Connector;
import io.mqlab.rabbitmq.settings.ClientKey;
import io.mqlab.rabbitmq.settings.ClusterAccess;
import io.mqlab.rabbitmq.settings.QueuePlan;
import io.mqlab.rabbitmq.settings.QueueType;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A started cluster for the user's clients. Its topics are the queues of the virtual host "/". */
public final class OpenRabbit implements OpenCluster {
  private static final Duration ANSWER_TIME = Duration.ofSeconds(1);

  private final QueuePlan plan;
  private final NodeAgents agents;
  private final List<Address> nodes;
  private final String user;
  private final String password;
  private final Map<String, String> server;
  // Each remembers how far its leader had got.
  private final Map<Queue, NodeLeaders> leaders = new HashMap<>();

  private record Queue(String name, QueueType type) {}

  /** Gives all queues the scenario's policy, if it has one. */
  public OpenRabbit(
      QueuePlan plan,
      NodeAgents agents,
      List<Address> nodes,
      String user,
      String password,
      Map<String, String> server) {
    this.server = server;
    this.plan = plan;
    this.agents = agents;
    this.nodes = nodes;
    this.user = user;
    this.password = password;
    if (!plan.rules().policy().isEmpty()) {
      new AgentAdmin(agents).setPolicy("mqlab", ".*", plan.rules().policy());
    }
  }

  @Override
  public List<Address> bootstrap() {
    return nodes;
  }

  @Override
  public String url() {
    return "amqp://" + user + ":" + password + "@" + nodes.get(0) + "/%2F";
  }

  @Override
  public Map<String, String> variables() {
    return Map.of(
        "AMQP_URL",
        url(),
        "SPRING_RABBITMQ_ADDRESSES",
        nodes.stream().map(Address::toString).collect(Collectors.joining(",")),
        "SPRING_RABBITMQ_USERNAME",
        user,
        "SPRING_RABBITMQ_PASSWORD",
        password);
  }

  @Override
  public void create(List<String> topics) {
    ConnectionFactory factory = new ConnectionFactory();
    factory.setHost(nodes.get(0).host());
    factory.setPort(nodes.get(0).port());
    factory.setUsername(user);
    factory.setPassword(password);
    factory.setAutomaticRecoveryEnabled(false);
    try (Connection connection = factory.newConnection()) {
      Channel channel = connection.createChannel();
      Map<String, Object> arguments = plan.rules().arguments();
      // Clients declare a classic queue with no type, and older releases take that for another.
      arguments.remove("x-queue-type", "classic");
      for (String queue : topics) {
        channel.queueDeclare(queue, plan.options().on(ClientKey.DURABLE), false, false, arguments);
      }
    } catch (IOException | TimeoutException e) {
      throw new CannotRunException(
          "RabbitMQ would not create a queue: " + Causes.rootMessage(e) + ".", e);
    }
    new AgentAdmin(agents).spreadOverZones(plan, topics);
  }

  @Override
  public Set<String> topics() {
    return queues(askForQueues()).stream().map(Queue::name).collect(Collectors.toSet());
  }

  @Override
  public synchronized Optional<Leaders.View> look(Optional<String> topic) {
    Collection<JsonNode> answers = askForQueues();
    // A node that has not listed its queues may know of one that is not whole.
    boolean listed = answers.stream().filter(it -> it.has("queues")).count() == nodes.size();
    Set<Queue> queues = queues(answers);
    leaders.keySet().retainAll(queues);
    Optional<Queue> watched =
        queues.stream().filter(it -> topic.equals(Optional.of(it.name()))).findFirst();
    watched.ifPresent(queues::remove);
    return watched
        .map(this::look)
        .orElseGet(() -> Optional.of(Leaders.View.leaderless(NodeLeaders.allServing(agents))))
        .map(
            it ->
                new Leaders.View(
                    it.leader(),
                    it.staleLeaders(),
                    it.replicas(),
                    it.inSync(),
                    listed
                        && it.whole()
                        && queues.stream()
                            .allMatch(
                                other -> look(other).filter(Leaders.View::whole).isPresent())));
  }

  @Override
  public AppSession session(String runName) {
    List<String> names = List.copyOf(agents.names());
    List<ClusterAccess.Endpoint> endpoints =
        IntStream.range(0, nodes.size())
            .mapToObj(at -> new ClusterAccess.Endpoint(names.get(at), nodes.get(at)))
            .toList();
    ClusterAccess access = new ClusterAccess(endpoints, user, password, "/", Optional.empty());
    return new RabbitAppSession(
        this, plan, agents, new Connector(access, plan.options(), runName), server);
  }

  private Optional<Leaders.View> look(Queue queue) {
    int copies = queue.type() == QueueType.CLASSIC ? plan.rules().copies(nodes.size()) : 1;
    return leaders
        .computeIfAbsent(queue, it -> new NodeLeaders(agents, it.name(), it.type(), copies))
        .look();
  }

  private Collection<JsonNode> askForQueues() {
    return agents.askAll(Map.of("ask", "queues"), ANSWER_TIME).values();
  }

  /** Without the exclusive ones, which end with their connections. */
  private static Set<Queue> queues(Collection<JsonNode> answers) {
    Set<Queue> queues = new HashSet<>();
    for (JsonNode answer : answers) {
      for (Map.Entry<String, JsonNode> queue : answer.path("queues").properties()) {
        Stream.of(QueueType.values())
            .filter(type -> queue.getValue().asText().equals("rabbit_" + type + "_queue"))
            .forEach(type -> queues.add(new Queue(queue.getKey(), type)));
      }
    }
    return queues;
  }
}
