package io.mqlab.rocketmq.admin;

import io.mqlab.api.Attempts;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.api.Daemons;
import io.mqlab.api.Deadline;
import io.mqlab.rocketmq.client.ClientErrors;
import io.mqlab.rocketmq.settings.ClientSettings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.rocketmq.client.ClientConfig;
import org.apache.rocketmq.client.impl.ClientRemotingProcessor;
import org.apache.rocketmq.client.impl.MQClientAPIImpl;
import org.apache.rocketmq.common.MixAll;
import org.apache.rocketmq.common.constant.PermName;
import org.apache.rocketmq.remoting.netty.NettyClientConfig;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.apache.rocketmq.remoting.protocol.route.BrokerData;
import org.apache.rocketmq.remoting.protocol.route.TopicRouteData;
import org.jspecify.annotations.Nullable;

/** Requests to the name server, or to one broker by its address. Any thread may make them. */
public final class AdminClient implements AutoCloseable {
  /** For a question that is asked again and again, and must not wait for a frozen node. */
  public static final long POLL_MS = 1000;

  public static final long CALL_MS = 5000;

  private static final Duration REACH_TIME = Duration.ofSeconds(5);

  private final MQClientAPIImpl api;

  @FunctionalInterface
  public interface Question<T> {
    T ask(MQClientAPIImpl api) throws Exception;
  }

  @FunctionalInterface
  interface Command {
    void run(MQClientAPIImpl api) throws Exception;
  }

  /** A request that was refused or not answered. */
  public static final class Failure extends RuntimeException {
    Failure(Exception cause) {
      super(ClientErrors.describe(cause), cause);
    }

    public boolean has(int responseCode) {
      return ClientErrors.responseCode(this) == responseCode;
    }

    boolean denied() {
      return has(ResponseCode.NO_PERMISSION);
    }

    /** The error for the user, led by what went wrong. */
    CannotRunException explained(String what) {
      return new CannotRunException(what + ": " + getMessage() + ".", this);
    }

    boolean answered() {
      return ClientErrors.responseCode(this) > 0;
    }
  }

  public AdminClient(ClientSettings clients) {
    NettyClientConfig network = new NettyClientConfig();
    network.setConnectTimeoutMillis(2000);
    // One slow answer must not fail the other requests on its connection.
    network.setClientCloseSocketIfTimeout(false);
    ClientConfig config = new ClientConfig();
    config.setNamesrvAddr(clients.nameServers());
    api =
        new MQClientAPIImpl(network, new ClientRemotingProcessor(null), clients.newHook(), config);
    api.updateNameServerAddressList(clients.nameServers());
    api.start();
  }

  public <T> T get(Question<T> question) {
    try {
      return question.ask(api);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Failure(e);
    } catch (Exception e) {
      throw new Failure(e);
    }
  }

  void run(Command command) {
    get(
        it -> {
          command.run(it);
          return true;
        });
  }

  /** Returns why the command failed, if it did. */
  Optional<Failure> tryRun(Command command) {
    try {
      run(command);
      return Optional.empty();
    } catch (Failure e) {
      return Optional.of(e);
    }
  }

  /** The answer, or nothing if it is this response code. Any other failure is thrown. */
  <T> Optional<T> getUnless(int responseCode, Question<T> question) {
    try {
      return Optional.of(get(question));
    } catch (Failure e) {
      if (e.has(responseCode)) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /**
   * Sends a command to the master, where it must succeed, and then to its slaves. They would copy
   * the result by themselves, but only every 10 s or more, and one may be the master by then.
   */
  void onEveryReplica(BrokerData broker, Function<String, Command> commandFor) {
    List<String> addresses = replicas(broker);
    run(commandFor.apply(addresses.get(0)));
    for (String slave : addresses.subList(1, addresses.size())) {
      // Some releases take commands only on the master.
      tryRun(commandFor.apply(slave));
    }
  }

  /** The answer, unless the question fails. */
  public <T> Optional<T> ask(Question<T> question) {
    return Attempts.once(() -> get(question));
  }

  /** A broker's settings; none if it will not say. */
  public Properties config(String address) {
    return ask(it -> it.getBrokerConfig(address, CALL_MS)).orElseGet(Properties::new);
  }

  /** An operator closes a broker to writes in order to drain it. */
  public boolean takesWrites(String master) {
    return PermName.isWriteable(
        Integer.parseInt(config(master).getProperty("brokerPermission", "6")));
  }

  Optional<TopicRouteData> route(String topic) {
    return ask(it -> it.getTopicRouteInfoFromNameServer(topic, CALL_MS));
  }

  /** The brokers that the name server knows now, by name. */
  public Optional<Map<String, BrokerData>> brokers() {
    return ask(it -> new TreeMap<>(it.getBrokerClusterInfo(POLL_MS).getBrokerAddrTable()));
  }

  /** As {@link #brokers}, for the first contact: it waits a little, and then says what is wrong. */
  public Map<String, BrokerData> reach(String nameServers) {
    Deadline deadline = Clock.SYSTEM.after(REACH_TIME);
    while (true) {
      try {
        return get(it -> it.getBrokerClusterInfo(3000).getBrokerAddrTable());
      } catch (Failure e) {
        if (deadline.passed() || e.answered()) {
          throw new CannotRunException(
              ("no RocketMQ name server answers at %s%s. Give a name server's address, usually"
                      + " with the port 9876, and not a broker's or a proxy's.")
                  .formatted(
                      nameServers.replace(";", " or "), e.answered() ? ": " + e.getMessage() : ""),
              e,
              !e.answered());
        }
        deadline.atMost(Duration.ofMillis(500)).sleep();
      }
    }
  }

  public static Optional<String> master(@Nullable BrokerData broker) {
    return Optional.ofNullable(broker).map(it -> it.getBrokerAddrs().get(MixAll.MASTER_ID));
  }

  /** The master's address, or else a slave's. */
  public static String first(BrokerData broker) {
    return replicas(broker).get(0);
  }

  /** The addresses of the broker's replicas, the master's first. */
  public static List<String> replicas(BrokerData broker) {
    return List.copyOf(new TreeMap<>(broker.getBrokerAddrs()).values());
  }

  @Override
  public void close() {
    // A client closes its sockets at once, and then idles for up to 3 s.
    Daemons.start("rocketmq", api::shutdown);
  }
}
