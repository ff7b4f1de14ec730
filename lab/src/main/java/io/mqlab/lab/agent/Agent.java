package io.mqlab.lab.agent;

import io.mqlab.api.scenario.Hosts;
import io.mqlab.lab.cluster.Damage;
import io.mqlab.lab.cluster.Node;
import io.mqlab.lab.cluster.ServerPlan;
import io.mqlab.lab.host.ResourceUsage;
import io.mqlab.lab.host.Volume;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the control node asks of a host. Calls may overlap. */
public interface Agent {
  /** An agent that hears nothing for this long undoes all that it did, and ends. */
  Duration SILENCE = Duration.ofSeconds(30);

  /**
   * What a host says of itself.
   *
   * @param addresses of all its interfaces but loopback
   * @param variables the names in its environment
   */
  record Identity(List<String> addresses, Set<String> variables, String description) {}

  /**
   * How things stand.
   *
   * @param serial larger in a later one
   */
  record Status(
      long serial, Node.State state, @Nullable String crash, Map<String, Double> readings) {}

  /** Whether an act was seen to take effect, and how things stood afterwards. */
  record Outcome(boolean done, Status status) {}

  /** What {@link Server} does, by name. */
  enum Act {
    KILL,
    PAUSE,
    STOP,
    /** Ends the wait of a {@link #STOP}. */
    GIVE_UP,
    UPGRADE,
    ROLL_BACK,
    REPLACE_DISK,
    SYNC,
    LOSE_UNSYNCED_WRITES,
    FILL_DISK,
    FREE_DISK,
    REVIVE,
    END
  }

  Identity identify();

  /** Whether a host name or an address stands for this machine, as it sees it. */
  boolean answersTo(String name);

  /** Answers on these ports until the next call, which may have none. */
  void listen(String address, Set<Integer> ports);

  /** What each port that answers takes this host's address to be. */
  Map<Integer, String> reach(String address, Set<Integer> ports);

  /** Makes the folder of a node that is to be started, and returns it. */
  String prepare(String node, String address, @Nullable String dataDir, Volume.Kind volume);

  void write(String fileName, byte[] bytes);

  String read(String fileName);

  long bytesIn(String folderName);

  double diskShare();

  /**
   * Starts the node.
   *
   * @param logCopy where the control node keeps the log, for messages to point to
   */
  void start(ServerPlan plan, String logCopy, long withinMillis);

  /** Takes the user's service for its node. */
  void adopt(String node, Hosts.Service service);

  Outcome act(Act act);

  /** As {@link Node#damage}, with empty text for nothing. */
  String damage(Damage damage, long seed);

  Status status();

  /** The next piece of the node's log, which is empty at its end. */
  byte[] log(long offset);

  /** The TCP connections of the node that it started; none if there is no such node. */
  List<ResourceUsage.Connection> connections();

  /** Begins to drop packets, but none of these ports, and returns the block's number. */
  int block(DropRule rule, Set<Integer> sshPorts);

  /** How many packets a block has dropped; -1 if the kernel does not hold it in force. */
  long dropped(int block);

  void unblock(int block);

  /**
   * Delays the packets that a block towards the others would drop, in place of any delay so far.
   */
  void delay(
      Set<String> others,
      Set<Integer> ports,
      Set<Integer> sshPorts,
      long micros,
      long jitterMicros);

  /** How many packets have met that delay; -1 if it is not in force, or they went around it. */
  long delayed(Set<String> others);
}
