package io.mqlab.rabbitmq;

import com.rabbitmq.client.AMQP;
import io.mqlab.ability.Sharing;
import io.mqlab.api.BadInputException;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Causes;
import io.mqlab.api.Clock;
import io.mqlab.api.Daemons;
import io.mqlab.api.Deadline;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Session;
import io.mqlab.api.scenario.Topics;
import io.mqlab.rabbitmq.admin.ClusterAdmin;
import io.mqlab.rabbitmq.admin.ControlChannels;
import io.mqlab.rabbitmq.admin.ExistingQueueCheck;
import io.mqlab.rabbitmq.admin.ManagementAdmin;
import io.mqlab.rabbitmq.admin.ManagementApi;
import io.mqlab.rabbitmq.admin.Topology;
import io.mqlab.rabbitmq.client.AmqpConnection;
import io.mqlab.rabbitmq.client.ClientErrors;
import io.mqlab.rabbitmq.client.Connector;
import io.mqlab.rabbitmq.settings.ClientKey;
import io.mqlab.rabbitmq.settings.ClusterAccess;
import io.mqlab.rabbitmq.settings.QueueArguments;
import io.mqlab.rabbitmq.settings.QueueLimits;
import io.mqlab.rabbitmq.settings.QueuePlan;
import io.mqlab.rabbitmq.settings.QueueType;
import io.mqlab.rabbitmq.settings.ServerVersion;
import java.io.IOException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;

/** Reaches a cluster and makes the run's queues, or finds the user's fit to be used. */
public final class SessionSetup {
  private static final Duration REACH_TIME = Duration.ofSeconds(9);
  private static final Duration DECLARE_TIME = Duration.ofSeconds(30);

  private final QueuePlan plan;
  private final ClusterAccess access;
  private final String runName;
  private final Sharing.Role role;
  private final Connector connector;
  private final ControlChannels control;
  private final Map<ClusterAccess.Endpoint, ServerVersion> reached = new LinkedHashMap<>();
  private final Map<ClusterAccess.Endpoint, Throwable> unreached = new LinkedHashMap<>();

  public SessionSetup(QueuePlan plan, ClusterAccess access, String runName, Sharing.Role role) {
    this.role = role;
    this.plan = plan;
    this.access = access;
    this.runName = runName;
    this.connector = new Connector(access, plan.options(), runName);
    this.control = new ControlChannels(connector, DECLARE_TIME);
  }

  RabbitSession onUsersCluster(Optional<ManagementApi> api) {
    try {
      reach();
      Optional<ManagementAdmin> management = api.map(it -> new ManagementAdmin(it, access));
      ClusterAdmin admin = management.isPresent() ? management.get() : ClusterAdmin.NONE;
      RabbitSession.Cluster cluster = new RabbitSession.Cluster(version(), admin, Map.of());
      if (plan.existing().isEmpty()) {
        return create(cluster);
      }
      String queue = plan.existing().get();
      ExistingQueueCheck existing =
          new ExistingQueueCheck(queue, control, reached.keySet().iterator().next());
      Topology topology = new Topology(plan, runName, existing.check(management), role, false);
      admin.limits(topology, queue).ifPresent(existing::checkLimits);
      return new RabbitSession(topology, connector, cluster, unreached);
    } catch (RuntimeException e) {
      connector.close();
      throw e;
    }
  }

  /** Opens a session on nodes that mqlab started. */
  public Session onOwnCluster(ClusterAdmin admin, Map<String, String> serverSettings) {
    try {
      // The nodes are up, so a failure means only that the machine is busy.
      Deadline deadline = Clock.SYSTEM.after(DECLARE_TIME);
      do {
        dialAll();
      } while (!unreached.isEmpty()
          && !deadline.atMost(Duration.ofSeconds(1)).await(deadline::passed));
      reach();
      return create(new RabbitSession.Cluster(version(), admin, serverSettings));
    } catch (RuntimeException e) {
      connector.close();
      throw e;
    }
  }

  private void reach() {
    if (reached.isEmpty()) {
      dialAll();
    }
    if (reached.isEmpty()) {
      Throwable error =
          Collections.min(unreached.values(), Comparator.comparing(SessionSetup::unanswered));
      throw new CannotRunException(
          ClientErrors.loginRefused(error)
              ? "%s refused the user '%s'. Check the name and the password."
                  .formatted(access, access.user())
              : "cannot reach " + access + ": " + ClientErrors.describe(error) + "." + hint(error),
          null,
          unanswered(error));
    }
    reached.values().forEach(plan::checkAgainst);
  }

  private static boolean unanswered(Throwable error) {
    return !ClientErrors.loginRefused(error) && ClientErrors.reply(error).isEmpty();
  }

  private String hint(Throwable error) {

    if (Causes.include(error, CertificateException.class)) {
      return " The certificate must name the host, and be trusted: see client.ssl.trust.store.";
    }
    if (ClientErrors.reply(error).isPresent()
        || Causes.include(error, ConnectException.class, UnknownHostException.class)) {
      return "";
    }
    return access.tls().isPresent()
        ? " Does that port speak TLS, and does it want a client's certificate?"
        : " If that port speaks TLS, write amqps://.";
  }

  /** All at once, so that nodes that are down do not add up. */
  private void dialAll() {
    Map<ClusterAccess.Endpoint, CompletableFuture<ServerVersion>> dialled = new LinkedHashMap<>();
    for (ClusterAccess.Endpoint node : access.nodes()) {
      CompletableFuture<ServerVersion> version = new CompletableFuture<>();
      dialled.put(node, version.orTimeout(REACH_TIME.toMillis(), TimeUnit.MILLISECONDS));
      Daemons.start(
          "rabbitmq",
          () -> {
            try {
              AmqpConnection connection = connector.open(node, "greeting");
              version.complete(connection.version());
              connection.close(Connector.GOODBYE_TIME);
            } catch (IOException | RuntimeException e) {
              version.completeExceptionally(e);
            }
          });
    }
    unreached.clear();
    dialled.forEach(
        (node, version) -> {
          try {
            reached.put(node, version.join());
          } catch (CompletionException e) {
            unreached.put(node, Objects.requireNonNullElse(e.getCause(), e));
          }
        });
  }

  private RabbitSession create(RabbitSession.Cluster cluster) {
    QueueArguments rules = plan.rules();
    int nodes = cluster.admin().nodes();
    if (plan.scenario().topics() instanceof Topics.Created topics
        && nodes > 0
        && topics.replicas().orElse(1) > nodes) {
      throw new BadInputException(
          "there are more replicas than the cluster's " + Words.count(nodes, "node") + ".");
    }
    // The user's policies may remove messages too, and must not send mqlab's to their exchange.
    boolean deadLetters =
        rules.type() != QueueType.STREAM
            && (!plan.scenario().startsCluster()
                || plan.options().has(ClientKey.EXPIRATION)
                || new QueueLimits(rules.type(), rules.arguments(), rules.policy())
                    .makeDeadLetters(version()));
    Topology topology = new Topology(plan, runName, rules.type(), role, deadLetters);
    if (role == Sharing.Role.PARTICIPANT) {
      requireQueues(topology);
      return new RabbitSession(topology, connector, cluster, unreached);
    }
    RabbitSession session = new RabbitSession(topology, connector, cluster, unreached);
    try {
      if (!rules.policy().isEmpty()) {
        cluster.admin().setPolicy(runName, topology.pattern(), rules.policy());
      }
      topology.declare(control, List.copyOf(reached.keySet()));
      cluster.admin().spreadOverZones(topology);
      return session;
    } catch (IOException | CannotRunException e) {
      String problem =
          e instanceof IOException
              ? "cannot declare the run's queues: " + ClientErrors.describe(e) + "."
              : String.valueOf(e.getMessage());
      try {
        session.close();
      } catch (CannotRunException left) {
        boolean denied = ClientErrors.is(e, AMQP.ACCESS_REFUSED);
        problem += denied ? "" : " mqlab " + left.getMessage();
      }
      throw new CannotRunException(problem, e);
    }
  }

  private void requireQueues(Topology topology) {
    String last = topology.queues().get(topology.queues().size() - 1).name();
    try {
      control.anywhere(channel -> channel.queueDeclarePassive(last));
    } catch (IOException e) {
      if (ClientErrors.is(e, AMQP.NOT_FOUND)) {
        throw new Sharing.Absent();
      }
      throw ClientErrors.failure("cannot look at the queue '" + last + "'", e);
    }
  }

  private ServerVersion version() {
    return Collections.max(reached.values());
  }
}
