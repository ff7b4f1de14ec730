package io.mqlab.rabbitmq.settings;

import static io.mqlab.api.scenario.Scope.CLIENT;
import static io.mqlab.api.scenario.Scope.CONSUMER;
import static io.mqlab.api.scenario.Scope.PRODUCER;
import static io.mqlab.api.scenario.Scope.TOPIC;

import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Timeouts;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The settings of clients and queues, apart from queue arguments and policies. Those of the scope
 * {@code client} have the names that the official client's properties files use.
 */
@SuppressWarnings("ImmutableEnumChecker") // A form is a pure function, and the list is fixed.
public enum ClientKey {
  USERNAME(CLIENT, "username", ValueFormat.TEXT),
  PASSWORD(CLIENT, "password", ValueFormat.TEXT),
  VIRTUAL_HOST(CLIENT, "virtual.host", ValueFormat.TEXT),
  SASL_MECHANISM(CLIENT, "sasl.mechanism", ValueFormat.oneOf("plain", "external")),
  HEARTBEAT(CLIENT, "connection.heartbeat", ValueFormat.whole(0, 65_535), "60", "2", "1"),
  CONNECT_TIMEOUT(CLIENT, "connection.timeout", ValueFormat.MILLIS, "4000", "2000", "1000"),
  HANDSHAKE_TIMEOUT(CLIENT, "handshake.timeout", ValueFormat.MILLIS, "8000", "5000", "4000"),
  RPC_TIMEOUT(CLIENT, "channel.rpc.timeout", ValueFormat.MILLIS, "15000", "5000", "4000"),
  FRAME_MAX(CLIENT, "connection.frame.max", ValueFormat.whole(0, Integer.MAX_VALUE)),
  CHANNEL_MAX(CLIENT, "connection.channel.max", ValueFormat.whole(0, 65_535)),
  TLS(CLIENT, "ssl.enabled", ValueFormat.FLAG),
  TLS_PROTOCOL(CLIENT, "ssl.algorithm", ValueFormat.TEXT),
  TRUST_STORE(CLIENT, "ssl.trust.store", ValueFormat.TEXT),
  TRUST_STORE_TYPE(CLIENT, "ssl.trust.store.type", ValueFormat.oneOf("pem", "pkcs12", "jks")),
  TRUST_STORE_PASSWORD(CLIENT, "ssl.trust.store.password", ValueFormat.TEXT),
  KEY_STORE(CLIENT, "ssl.key.store", ValueFormat.TEXT),
  KEY_STORE_TYPE(CLIENT, "ssl.key.store.type", ValueFormat.oneOf("pem", "pkcs12", "jks")),
  KEY_STORE_PASSWORD(CLIENT, "ssl.key.store.password", ValueFormat.TEXT),
  KEY_PASSWORD(CLIENT, "ssl.key.password", ValueFormat.TEXT),
  VERIFY_CERTIFICATE(CLIENT, "ssl.validate.server.certificate", ValueFormat.FLAG),
  VERIFY_HOSTNAME(CLIENT, "ssl.verify.hostname", ValueFormat.FLAG),

  CONFIRMS(PRODUCER, "confirms", ValueFormat.FLAG, "true"),
  CONFIRM_WINDOW(PRODUCER, "confirm-window", ValueFormat.whole(1, 1_000_000), "1000"),
  CONFIRM_TIMEOUT(PRODUCER, "confirm-timeout", ValueFormat.DURATION, "30s", "4s", "2s"),
  BLOCKED_TIMEOUT(PRODUCER, "blocked-timeout", ValueFormat.DURATION, "45s", "20s", "20s"),
  MANDATORY(PRODUCER, "mandatory", ValueFormat.FLAG, "true"),
  PERSISTENT(PRODUCER, "persistent", ValueFormat.FLAG, "true"),
  EXPIRATION(PRODUCER, "expiration", ValueFormat.MILLIS),
  PRIORITY(PRODUCER, "priority", ValueFormat.listOf(ValueFormat.whole(0, 255))),
  ROUTING_KEY(PRODUCER, "routing-key", ValueFormat.TEXT),
  PRODUCER_CONNECTIONS(PRODUCER, "connections", ValueFormat.whole(1, 100_000)),
  PRODUCER_CHANNELS(PRODUCER, "channels-per-connection", ValueFormat.whole(1, 1000)),
  PRODUCER_NODES(PRODUCER, "nodes", ValueFormat.listOf(ValueFormat.TEXT)),

  AUTO_ACK(CONSUMER, "auto-ack", ValueFormat.FLAG, "false"),
  ACK_EVERY(CONSUMER, "ack-every", ValueFormat.whole(1, 65_535), "1"),
  PREFETCH(CONSUMER, "prefetch", ValueFormat.whole(0, 65_535), "300"),
  CONSUMER_CONNECTIONS(CONSUMER, "connections", ValueFormat.whole(1, 100_000)),
  CONSUMER_CHANNELS(CONSUMER, "channels-per-connection", ValueFormat.whole(1, 1000)),
  CONSUMER_NODES(CONSUMER, "nodes", ValueFormat.listOf(ValueFormat.TEXT)),

  DURABLE(TOPIC, "durable", ValueFormat.FLAG, "true"),
  AUTO_DELETE(TOPIC, "auto-delete", ValueFormat.FLAG, "false"),
  EXCHANGE_TYPE(
      TOPIC,
      "exchange-type",
      ValueFormat.oneOf("direct", "topic", "fanout", "headers", "default"),
      "direct"),
  BINDING_KEY(TOPIC, "binding-key", ValueFormat.TEXT),
  SPREAD(TOPIC, "spread", ValueFormat.oneOf("even", "first-node"), "even");

  public final Scope scope;
  public final String text;

  public final ValueFormat form;
  private final List<String> defaults;

  /** It has no default, one, or one each for the stock, the short and the frantic time-outs. */
  ClientKey(Scope scope, String text, ValueFormat form, String... defaults) {
    this.scope = scope;
    this.text = text;
    this.form = form;
    this.defaults = List.of(defaults);
  }

  Optional<String> usual(Timeouts timeouts) {
    int column = List.of(Timeouts.STOCK, Timeouts.SHORT, Timeouts.FRANTIC).indexOf(timeouts);
    return defaults.size() > 1 ? Optional.of(defaults.get(column)) : defaults.stream().findFirst();
  }

  /** A cluster that mqlab starts has its own user and its own certificates, and takes none such. */
  public boolean isLogin() {
    return text.matches("username|password|virtual\\.host|sasl\\..*|ssl\\.(?!algorithm).*");
  }

  /** Those that a setting of this scope may name. */
  public static List<ClientKey> within(Scope scope) {
    return Stream.of(values())
        .filter(key -> key.scope == scope || (scope == CLIENT && key.scope != TOPIC))
        .toList();
  }

  @Override
  public String toString() {
    return scope + "." + text;
  }
}
