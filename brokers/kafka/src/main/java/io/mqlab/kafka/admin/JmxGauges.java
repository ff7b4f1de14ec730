package io.mqlab.kafka.admin;

import io.mqlab.api.Address;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Causes;
import io.mqlab.api.Clock;
import io.mqlab.api.Counters;
import io.mqlab.api.Daemons;
import io.mqlab.api.broker.Gauge;
import io.mqlab.api.broker.Gauges;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import javax.management.JMException;
import javax.management.MBeanServerConnection;
import javax.management.ObjectName;
import javax.management.openmbean.CompositeData;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;
import org.apache.commons.lang3.function.Failable;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** One of the user's brokers, read over JMX. It only reads attributes. */
public final class JmxGauges implements Gauges {
  private static final Duration CONNECT_TIME = Duration.ofSeconds(5);
  private static final String SYSTEM = "java.lang:type=OperatingSystem";

  private final Address address;
  private final Counters counters = new Counters(Clock.SYSTEM);
  private volatile @Nullable JMXConnector connector;
  private volatile boolean ended;

  /** Connects now, so that a wrong address is reported before the run and not as a gap in it. */
  public JmxGauges(Address address) {
    this.address = address;
    try {
      connector = connect();
    } catch (IOException e) {
      throw new CannotRunException(
          ("cannot read JMX at %s: %s. If it needs a login, set MQLAB_JMX_USER and"
                  + " MQLAB_JMX_PASSWORD.")
              .formatted(address, Causes.rootMessage(e)),
          e);
    }
  }

  @Override
  public Map<String, Double> read() {
    Map<String, Double> readings = new HashMap<>();
    try {
      if (connector == null) {
        connector = connect();
      }
      read(connector.getMBeanServerConnection(), readings);
    } catch (IOException brokerIsAway) {
      drop();
    }
    if (ended) {
      drop();
    }
    return readings;
  }

  private void read(MBeanServerConnection jvm, Map<String, Double> readings) throws IOException {
    String subject = address.toString();
    number(jvm, SYSTEM, "ProcessCpuTime")
        .ifPresent(it -> counters.putRate(readings, Gauge.CPU.of(subject), it / 1e9));
    number(jvm, SYSTEM, "SystemCpuLoad")
        .ifPresent(it -> readings.put(Gauge.MACHINE_CPU.of(subject), it));
    double cores = number(jvm, SYSTEM, "AvailableProcessors").orElse(1.0);
    number(jvm, SYSTEM, "SystemLoadAverage")
        .ifPresent(it -> readings.put(Gauge.LOAD_PER_CORE.of(subject), it / cores));
    if (attribute(jvm, "java.lang:type=Memory", "HeapMemoryUsage") instanceof CompositeData heap) {
      readings.put(Gauge.HEAP.of(subject), ((Number) heap.get("used")).doubleValue());
      double limit = ((Number) heap.get("max")).doubleValue();
      if (limit > 0) {
        readings.put(Gauge.MEMORY_SHARE.of(subject), liveHeap(jvm) / limit);
      }
    }
    // Each connection takes a file descriptor, as does each segment.
    double open = number(jvm, SYSTEM, "OpenFileDescriptorCount").orElse(0.0);
    number(jvm, SYSTEM, "MaxFileDescriptorCount")
        .filter(limit -> limit > 0)
        .ifPresent(limit -> readings.put(Gauge.CONNECTION_SHARE.of(subject), open / limit));
    number(jvm, "kafka.server:type=BrokerTopicMetrics,name=MessagesInPerSec", "Count")
        .ifPresent(it -> counters.putRate(readings, Gauge.MESSAGES_IN.of(subject), it));
    for (ObjectName processor :
        jvm.queryNames(
            name("kafka.server:type=socket-server-metrics,networkProcessor=*,*"), null)) {
      number(jvm, processor.toString(), "connection-count")
          .ifPresent(it -> readings.merge(Gauge.CONNECTIONS.of(subject), it, Double::sum));
    }
  }

  /** What the last collections could not take back. The heap in use is mostly garbage. */
  private static double liveHeap(MBeanServerConnection jvm) throws IOException {
    double bytes = 0;
    for (ObjectName pool : jvm.queryNames(name("java.lang:type=MemoryPool,*"), null)) {
      if (attribute(jvm, pool.toString(), "CollectionUsage") instanceof CompositeData usage) {
        bytes += ((Number) usage.get("used")).doubleValue();
      }
    }
    return bytes;
  }

  public void disconnect() {
    ended = true;
    drop();
  }

  private void drop() {
    JMXConnector open = connector;
    connector = null;
    closeAside(open);
  }

  /** A frozen JVM does not answer a farewell either. */
  private static void closeAside(@Nullable JMXConnector open) {
    if (open != null) {
      Daemons.start(
          "jmx",
          () -> {
            try {
              open.close();
            } catch (IOException brokerIsAway) {
              // The connection is gone with it.
            }
          });
    }
  }

  /** Which broker this is, if it says. */
  public Optional<Integer> brokerId() throws IOException {
    if (connector == null) {
      return Optional.empty();
    }
    return connector
        .getMBeanServerConnection()
        .queryNames(name("kafka.server:type=app-info,id=*"), null)
        .stream()
        .map(bean -> bean.getKeyProperty("id"))
        .filter(id -> id.matches("\\d{1,9}"))
        .map(Integer::valueOf)
        .findFirst();
  }

  /** The JVM gives a negative number for what it does not know. */
  private static Optional<Double> number(MBeanServerConnection jvm, String bean, String attribute)
      throws IOException {
    return attribute(jvm, bean, attribute) instanceof Number number && number.doubleValue() >= 0
        ? Optional.of(number.doubleValue())
        : Optional.empty();
  }

  private static @Nullable Object attribute(
      MBeanServerConnection jvm, String bean, String attribute) throws IOException {
    try {
      return jvm.getAttribute(name(bean), attribute);
    } catch (JMException | SecurityException notOffered) {
      return null;
    }
  }

  private static ObjectName name(String bean) {
    return Failable.get(() -> new ObjectName(bean));
  }

  /** RMI has no time limit of its own, so the wait is on another thread. */
  @SuppressWarnings("BanJNDI") // The user names the address, and JMX has no other way in.
  private JMXConnector connect() throws IOException {
    Map<String, Object> options = new HashMap<>();
    String user = System.getenv("MQLAB_JMX_USER");
    if (user != null) {
      options.put(
          JMXConnector.CREDENTIALS,
          new String[] {user, System.getenv().getOrDefault("MQLAB_JMX_PASSWORD", "")});
    }
    JMXServiceURL url = new JMXServiceURL("service:jmx:rmi:///jndi/rmi://" + address + "/jmxrmi");
    CompletableFuture<JMXConnector> attempt =
        CompletableFuture.supplyAsync(
            Failable.asSupplier(() -> JMXConnectorFactory.connect(url, options)),
            task -> Daemons.start("jmx", task));
    try {
      return AdminCalls.await(attempt, CONNECT_TIME);
    } catch (KafkaException e) {
      var unused = attempt.thenAccept(JmxGauges::closeAside);
      throw new IOException(e);
    }
  }
}
