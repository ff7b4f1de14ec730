package io.mqlab.rabbitmq.admin;

import com.rabbitmq.client.Channel;
import io.mqlab.ability.Sharing;
import io.mqlab.rabbitmq.client.ClientErrors;
import io.mqlab.rabbitmq.client.Messages;
import io.mqlab.rabbitmq.settings.ClientKey;
import io.mqlab.rabbitmq.settings.ClientSettings;
import io.mqlab.rabbitmq.settings.ClusterAccess;
import io.mqlab.rabbitmq.settings.QueueLimits;
import io.mqlab.rabbitmq.settings.QueuePlan;
import io.mqlab.rabbitmq.settings.QueueType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The run's exchanges and queues. A topic is an exchange and a partition is a queue. Each group has
 * queues of its own, except that all groups read the same streams.
 */
public final class Topology {
  /** One queue, and the partition that it is. */
  public record Queue(String name, int topic, int partition) {}

  /** How a message gets to one partition of one topic. */
  public record Route(String exchange, String key, @Nullable Map<String, Object> headers) {}

  public final QueuePlan plan;
  public final String runName;
  public final QueueType type;

  /** What this process does with the queues. */
  public final Sharing.Role role;

  private final ClientSettings settings;
  private final Map<String, Object> arguments;
  private final boolean deadLetters;
  private final List<List<Queue>> byGroup = new ArrayList<>();
  private final List<Route> routes = new ArrayList<>();
  private volatile boolean restored;

  /**
   * Lays it out.
   *
   * @param deadLetters whether the queues hand what they remove to an exchange of the run's
   */
  public Topology(
      QueuePlan plan, String runName, QueueType type, Sharing.Role role, boolean deadLetters) {
    this.role = role;
    this.plan = plan;
    this.runName = runName;
    this.type = type;
    this.settings = plan.options();
    this.deadLetters = deadLetters;
    this.arguments = plan.rules().arguments();
    if (deadLetters) {
      arguments.put("x-dead-letter-exchange", deadLetterName());
    }
    for (int group = 0; group < (type == QueueType.STREAM ? 1 : plan.groups()); group++) {
      List<Queue> queues = new ArrayList<>();
      for (int topic = 0; topic < plan.scenario().topics().count(); topic++) {
        for (int partition = 0; partition < plan.partitions(); partition++) {
          String own = runName + "-t" + topic + "-p" + partition + "-g" + group;
          queues.add(new Queue(plan.existing().orElse(own), topic, partition));
        }
      }
      byGroup.add(queues);
    }
    byGroup.get(0).forEach(queue -> routes.add(routeTo(queue)));
  }

  public boolean own() {
    return plan.existing().isEmpty();
  }

  /** Those that mqlab gives its own queues. */
  public QueueLimits limits() {
    return new QueueLimits(type, arguments, plan.rules().policy());
  }

  public List<Queue> queuesOf(int group) {
    return byGroup.get(type == QueueType.STREAM ? 0 : group);
  }

  public List<Queue> queues() {
    return byGroup.stream().flatMap(List::stream).toList();
  }

  public Queue first() {
    return byGroup.get(0).get(0);
  }

  public Route route(int topic, int partition) {
    return routes.get(topic * plan.partitions() + partition);
  }

  /** What the names of the run's own queues match, and the queue of dead letters does not. */
  public String pattern() {
    return "^" + runName + "-t[0-9]";
  }

  /** With no consumers nothing is accounted for, and the dead letters are not kept. */
  Optional<String> deadLetterQueue() {
    return deadLetters && plan.scenario().load().consumers() > 0
        ? Optional.of(deadLetterName())
        : Optional.empty();
  }

  Map<String, Integer> groupsByQueue() {
    Map<String, Integer> groups = new HashMap<>();
    for (int group = 0; group < byGroup.size(); group++) {
      for (Queue queue : byGroup.get(group)) {
        groups.put(queue.name(), group);
      }
    }
    return groups;
  }

  /** A queue's leader is on the node through which it is declared. */
  public void declare(ControlChannels control, List<ClusterAccess.Endpoint> nodes)
      throws IOException {
    control.at(nodes.get(0), this::declareExchanges);
    int turn = 0;
    for (Queue queue : queues()) {
      ClusterAccess.Endpoint node =
          nodes.get(settings.is(ClientKey.SPREAD, "even") ? turn++ % nodes.size() : 0);
      control.at(node, channel -> declare(channel, queue));
    }
  }

  /** Declares a queue that has vanished, as an application does when it reconnects. */
  public void restore(Channel channel, Queue queue) throws IOException {
    restored = true;
    declare(channel, queue);
  }

  boolean anyRestored() {
    return restored;
  }

  /** Deletes everything, and returns the names of what could not be deleted in time. */
  public List<String> delete(ControlChannels control) {
    Map<String, ControlChannels.Call<?>> deletions = new LinkedHashMap<>();
    Stream.concat(queues().stream().map(Queue::name), deadLetterQueue().stream())
        .forEach(name -> deletions.put("queue " + name, channel -> channel.queueDelete(name)));
    for (String name : exchanges().keySet()) {
      deletions.put("exchange " + name, channel -> channel.exchangeDelete(name));
    }
    List<String> left = new ArrayList<>();
    boolean reachable = true;
    for (Map.Entry<String, ControlChannels.Call<?>> deletion : deletions.entrySet()) {
      try {
        if (reachable) {
          control.anywhere(deletion.getValue());
          continue;
        }
      } catch (IOException e) {
        reachable = ClientErrors.sparesConnection(e);
      }
      left.add(deletion.getKey());
    }
    return left;
  }

  private boolean declareExchanges(Channel channel) throws IOException {
    for (Map.Entry<String, String> exchange : exchanges().entrySet()) {
      channel.exchangeDeclare(exchange.getKey(), exchange.getValue(), true);
    }
    if (deadLetterQueue().isPresent()) {
      Map<String, Object> own = new HashMap<>();
      own.put("x-queue-type", type.toString());
      deadEnd().ifPresent(name -> own.put("x-dead-letter-exchange", name));
      channel.queueDeclare(deadLetterName(), true, false, false, own);
      channel.queueBind(deadLetterName(), deadLetterName(), "");
    }
    return true;
  }

  private boolean declare(Channel channel, Queue queue) throws IOException {
    channel.queueDeclare(
        queue.name(),
        settings.on(ClientKey.DURABLE),
        false,
        settings.on(ClientKey.AUTO_DELETE),
        arguments);
    Route route = route(queue.topic(), queue.partition());
    if (!route.exchange().isEmpty()) {
      String key =
          settings.text(ClientKey.BINDING_KEY).map(it -> filled(it, queue)).orElse(route.key());
      channel.queueBind(queue.name(), route.exchange(), key, route.headers());
    }
    return true;
  }

  /** Names and types. */
  private Map<String, String> exchanges() {
    Map<String, String> exchanges = new LinkedHashMap<>();
    String exchangeType = settings.text(ClientKey.EXCHANGE_TYPE).orElseThrow();
    routes.forEach(route -> exchanges.put(route.exchange(), exchangeType));
    exchanges.remove("");
    if (deadLetters) {
      exchanges.put(deadLetterName(), "fanout");
    }
    deadEnd().ifPresent(name -> exchanges.put(name, "fanout"));
    return exchanges;
  }

  private Route routeTo(Queue queue) {
    if (!own() || settings.is(ClientKey.EXCHANGE_TYPE, "default")) {
      return new Route("", queue.name(), null);
    }
    return new Route(
        runName + "-t" + queue.topic(),
        filled(settings.text(ClientKey.ROUTING_KEY).orElse(QueuePlan.PARTITION), queue),
        settings.is(ClientKey.EXCHANGE_TYPE, "headers")
            ? Map.of(Messages.PARTITION, String.valueOf(queue.partition()))
            : null);
  }

  /** An exchange with no bindings, so that no policy of the user's sends dead letters further. */
  private Optional<String> deadEnd() {
    return deadLetterQueue().filter(it -> !plan.scenario().startsCluster()).map(it -> it + "-end");
  }

  String deadLetterName() {
    return runName + "-dead";
  }

  private static String filled(String key, Queue queue) {
    return key.replace(QueuePlan.PARTITION, String.valueOf(queue.partition()));
  }
}
