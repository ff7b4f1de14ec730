package io.mqlab.rocketmq.doctor.inspect;

import io.mqlab.ability.doctor.Observed;
import io.mqlab.ability.doctor.ShellWords;
import io.mqlab.ability.settings.ClusterFiles;
import io.mqlab.api.broker.Leaders;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.admin.TopicOffset;

/**
 * A watch over a cluster.
 *
 * @param nameServers as mqadmin takes them
 * @param gaps why some offsets are missing, as sentences
 */
public record Snapshot(
    String nameServers,
    double seconds,
    List<BrokerSet> brokers,
    Observed<List<Topic>> topics,
    Observed<List<Progress>> groups,
    List<String> gaps) {
  public static final String NO_BROKER = "The name server knows no broker.";

  /** Of a cluster that is known from a run or from files, and whose groups were not watched. */
  public static Snapshot described(
      List<BrokerSet> brokers, Observed<List<Topic>> topics, String nameServers, double seconds) {
    return new Snapshot(
        nameServers,
        seconds,
        brokers,
        topics,
        Observed.missing(ClusterFiles.NEEDS_CLUSTER),
        List.of());
  }

  /**
   * A master and its slaves.
   *
   * @param address the master's, or a slave's if there is no master
   * @param config that node's settings
   * @param controller the settings of its controller, in controller mode
   * @param views the replicas at the last few polls, oldest first
   * @param diskUsed as a share, by address
   * @param releases those that its replicas run, as far as they told
   */
  public record BrokerSet(
      String name,
      String address,
      int replicas,
      Observed<Map<String, String>> config,
      Observed<Map<String, String>> controller,
      Observed<List<Leaders.View>> views,
      Map<String, Double> diskUsed,
      List<String> releases) {

    /** One that is known only by its settings. */
    public static BrokerSet described(
        String name,
        int replicas,
        Map<String, String> config,
        Observed<Map<String, String>> controller) {
      Observed<List<Leaders.View>> views = Observed.missing(ClusterFiles.NEEDS_CLUSTER);
      return new BrokerSet(
          name, "", replicas, Observed.of(config), controller, views, Map.of(), List.of());
    }

    /** A setting that this version lacks ends the rule for this broker. */
    public String setting(String key) {
      String value = config.get().get(key);
      if (value == null) {
        throw new Observed.Unseen("Broker " + name + " does not report " + key + ".");
      }
      return value;
    }

    public boolean on(String key) {
      return Boolean.parseBoolean(config.get().get(key));
    }

    public int number(String key, int usual) {
      String value = config.get().getOrDefault(key, "");
      return value.matches("\\d{1,9}") ? Integer.parseInt(value) : usual;
    }

    /** The name server forgets a dead replica, but the settings may tell of it. */
    public int expectedReplicas() {
      return Math.max(
          replicas,
          on("enableDLegerCommitLog")
              ? config.get().getOrDefault("dLegerPeers", "").split(";", -1).length
              : Math.max(number("totalReplicas", 1), neededReplicas()));
    }

    /** How many must be in sync for a send to succeed, as CommitLog decides it without DLedger. */
    public int neededReplicas() {
      int least = number("minInSyncReplicas", 1);
      int awaited = number("inSyncReplicas", 1);
      if (on("enableControllerMode")) {
        return on("allAckInSyncStateSet") ? least : Math.max(least, awaited);
      }
      if (!"SYNC_MASTER".equals(config.get().get("brokerRole"))) {
        return 1;
      }
      // The broker ignores the first setting without the second.
      return on("enableAutoInSyncReplicas") && on("enableSlaveActingMaster") ? least : awaited;
    }
  }

  /** A topic's queues, on all brokers. */
  public record Topic(String name, List<Queue> queues) {}

  /**
   * A queue.
   *
   * @param start its first offset, at the end of the watch
   * @param ends where it ended at each listing
   * @param quietSeconds the age of its newest message
   */
  public record Queue(
      String broker, int id, boolean writable, long start, List<Long> ends, double quietSeconds) {
    public static Queue of(
        MessageQueue queue, boolean writable, TopicOffset span, List<Long> ends, double quiet) {
      return new Queue(
          queue.getBrokerName(), queue.getQueueId(), writable, span.getMinOffset(), ends, quiet);
    }

    public String name() {
      return broker + ":" + id;
    }

    public long end() {
      return ends.get(ends.size() - 1);
    }

    public long written() {
      return Math.max(0, end() - ends.get(0));
    }

    public long writtenIn(int interval) {
      return Math.max(0, ends.get(interval + 1) - ends.get(interval));
    }
  }

  /** A group's commits in one topic. It has no members there if they subscribe to other topics. */
  public record Progress(
      String group, String topic, Observed<Integer> members, List<Position> positions) {}

  /** A group's commits in a queue, at the start of the watch and at its end. */
  public record Position(Queue queue, long first, long last) {
    /** What retention has removed cannot be read, and is no lag. */
    public long next() {
      return Math.max(last, queue.start());
    }
  }

  public String mqadmin(String command, String... words) {
    return ShellWords.command(
        Stream.concat(Stream.of("mqadmin", command, "-n", nameServers), Stream.of(words)).toList());
  }
}
