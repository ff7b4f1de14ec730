package example.nats;

import io.mqlab.api.Attempts;
import io.mqlab.api.Deadline;
import io.mqlab.api.broker.Advice;
import io.mqlab.api.broker.Consumer;
import io.mqlab.api.broker.DrainGoal;
import io.mqlab.api.broker.MessageSession;
import io.mqlab.api.broker.Producer;
import io.mqlab.api.scenario.Topics;
import io.nats.client.Connection;
import io.nats.client.JetStreamManagement;
import io.nats.client.JetStreamOptions;
import io.nats.client.Nats;
import io.nats.client.api.ConsumerConfiguration;
import io.nats.client.api.ConsumerInfo;
import io.nats.client.api.StorageType;
import io.nats.client.api.StreamConfiguration;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One run's stream, with a durable pull consumer for each group. */
final class NatsSession implements MessageSession, Advice {
  private static final Duration SETUP_TIME = Duration.ofSeconds(30);

  private final NatsCluster cluster;
  private final String stream;
  private final Connection admin;
  private final JetStreamManagement jetStream;
  private final List<Connection> nodes;

  NatsSession(NatsCluster cluster, String runName) {
    this.cluster = cluster;
    this.stream = runName;
    this.admin = cluster.client(0);
    this.jetStream = Attempts.within(SETUP_TIME, "use JetStream", () -> management(admin));
    this.nodes = cluster.hosts().stream().map(host -> cluster.connection(List.of(host))).toList();
    StreamConfiguration.Builder config =
        StreamConfiguration.builder().name(stream).subjects(stream);
    config.storageType(StorageType.get(settings().get(NatsBroker.STORAGE)));
    config.replicas(((Topics.Created) cluster.scenario().topics()).replicasOn(brokers()));
    // A new cluster places no stream until it has heard from enough of its nodes.
    Attempts.within(SETUP_TIME, "make the stream", () -> jetStream.addStream(config.build()));
    for (int group = 0; group < cluster.scenario().load().readingGroups(); group++) {
      var durable =
          ConsumerConfiguration.builder()
              .durable("group-" + group)
              .ackWait(cluster.timeout(Duration.ofSeconds(30)))
              .build();
      Attempts.within(
          SETUP_TIME, "make a consumer", () -> jetStream.addOrUpdateConsumer(stream, durable));
    }
  }

  @Override
  public Producer producer(int index) {
    int window = Integer.parseInt(settings().get(NatsBroker.MAX_PENDING));
    return new NatsProducer(
        cluster.client(index), stream, window, cluster.timeout(Duration.ofSeconds(5)));
  }

  @Override
  public Consumer consumer(int group, int index) {
    return new NatsConsumer(cluster.client(index), stream, "group-" + group);
  }

  @Override
  public boolean joined(int group) {
    return progress(group).filter(it -> it.getNumWaiting() > 0).isPresent();
  }

  /** A marker that the stream acknowledges lies beyond all that it acknowledged before. */
  @Override
  public Optional<DrainGoal> certainDrainGoal(Deadline deadline) {
    return Attempts.once(() -> jetStream.jetStream().publish(stream, new byte[0]).getSeqno())
        .map(end -> group -> progress(group).filter(it -> reached(it, end)).isPresent());
  }

  /** A member acknowledges a message only once it has handed it over. */
  private static boolean reached(ConsumerInfo group, long end) {
    return group.getDelivered().getStreamSequence() >= end && group.getNumAckPending() == 0;
  }

  private Optional<ConsumerInfo> progress(int group) {
    return Attempts.once(() -> jetStream.getConsumerInfo(stream, "group-" + group));
  }

  @Override
  public List<?> abilities() {
    return List.of(this, new StreamLeaders(nodes, stream), new StreamLog(jetStream, stream));
  }

  @Override
  public Optional<Cause> explain(Anomaly anomaly) {
    String why = "With topic.storage=memory, a node that stops loses its copy of the stream.";
    return anomaly == Anomaly.ERASED && "memory".equals(settings().get(NatsBroker.STORAGE))
        ? Optional.of(new Cause(why, "Set topic.storage=file."))
        : Optional.empty();
  }

  @Override
  public int brokers() {
    return cluster.hosts().size();
  }

  @Override
  public String client() {
    return "jnats " + Nats.CLIENT_VERSION;
  }

  @Override
  public Map<String, String> settings() {
    return cluster.settings();
  }

  /** The cluster is thrown away whole, and the stream with it. */
  @Override
  public void close() {
    nodes.forEach(NatsCluster::close);
    NatsCluster.close(admin);
  }

  static JetStreamManagement management(Connection connection) throws IOException {
    return connection.jetStreamManagement(
        JetStreamOptions.builder().requestTimeout(Duration.ofSeconds(1)).build());
  }
}
