package io.mqlab.rabbitmq;

import io.mqlab.api.Names;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Settings;
import io.mqlab.api.scenario.Target;
import io.mqlab.api.settings.AppFile;
import io.mqlab.api.settings.FileKey;
import io.mqlab.api.settings.KeyUse;
import io.mqlab.api.settings.Reading;
import io.mqlab.api.settings.Spring;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads the official client's properties, or those of Spring Boot under {@code spring.rabbitmq}.
 */
final class RabbitFormats {
  private static final String ROOT = "spring.rabbitmq";
  private static final String NO_LOGIN = "the cluster that mqlab starts has its own login";
  private static final Pattern PREFIX = Pattern.compile("^(rabbitmq\\.)?((producer|consumer)\\.)?");
  private static final Pattern ADDRESS =
      Pattern.compile("(amqps?://)?(?:([^:@]*+)(?::([^@]*+))?@)?[^/,]*+(?:/([^,?]++))?");
  // Under any other name, these count only if the application's code passes them on.
  private static final List<Stray> STRAYS =
      List.of(
          new Stray(Key.CONFIRMS, ".*(publisherconfirm(s|type)|confirmtype)"),
          new Stray(Key.AUTO_ACK, ".*(rabbit|amqp).*(acknowledgemode|autoack|noack)|autoack"),
          new Stray(Key.PERSISTENT, ".*(rabbit|amqp).*(deliverymode|persistent)|deliverymode"));

  private record Stray(Key key, String names) {}

  private final AppFile file;
  private final Reading reading;

  private RabbitFormats(AppFile file) {
    this.file = file;
    this.reading = file.reading();
  }

  /** As {@link Settings#spell}, with Spring's own words for the safe values. */
  static String spell(Settings settings, Key key, String safe) {
    String written = Spring.relaxed(settings.origin(key.toString()).map(KeyUse::key).orElse(""));
    return settings.spell(
        key.toString(),
        written.endsWith("type") ? "correlated" : written.endsWith("mode") ? "auto" : safe);
  }

  static Settings read(AppFile file) {
    return new RabbitFormats(file).read();
  }

  private Settings read() {
    boolean spring = file.keys().stream().anyMatch(key -> Spring.under(key, ROOT).isPresent());
    if (spring) {
      spring();
    } else {
      file.keys().forEach(this::plain);
      reading.note(
          "Confirms and acknowledgements are the application's code to ask for. Unless they are"
              + " set, the run has both.");
    }
    for (FileKey key : file.keys()) {
      String name = Spring.relaxed(key.key()).replace(".", "");
      STRAYS.stream()
          .filter(
              stray -> !reading.knows(key) && !key.value().isEmpty() && name.matches(stray.names()))
          .findFirst()
          .ifPresent(
              stray ->
                  reading.refuse(
                      key,
                      stray.key().toString(),
                      "The client does not read it under this name, so it counts only if the"
                          + " application's code passes it on."));
    }
    return reading.finish(
        spring ? "Spring Boot's settings for RabbitMQ" : "the RabbitMQ client's properties",
        "no setting of the run's clients");
  }

  private void plain(FileKey key) {
    Matcher prefix = PREFIX.matcher(key.key());
    String name = prefix.replaceFirst("");
    Scope scope =
        prefix.reset().lookingAt() && prefix.group(3) != null
            ? Scope.parse(prefix.group(3))
            : Scope.CLIENT;
    List<Key> matches =
        Key.within(Scope.CLIENT).stream()
            .filter(
                it -> (scope == Scope.CLIENT || it.scope == scope) && Options.alike(it.text, name))
            .toList();
    List<String> known = Key.within(Scope.CLIENT).stream().map(it -> it.text).toList();
    if (name.matches("host|port|uri|addresses")) {
      address(key);
    } else if (matches.isEmpty() && scope == Scope.CLIENT && Names.resemblesAny(name, known)) {
      reading.refuseTypo(key, name, known);
    }
    matches.forEach(setting -> put(key, setting, UnaryOperator.identity()));
  }

  private void spring() {
    for (Key key : Key.within(Scope.CLIENT)) {
      if (key.text.matches("username|password|virtual.host|ssl\\..*")) {
        String name = key.text.replace('.', '-').replace("ssl-", "ssl.");
        take(name, key, key.form == Form.FLAG ? Spring::flag : UnaryOperator.identity());
      }
    }
    List.of("host", "port", "addresses").forEach(name -> all(name).forEach(this::address));
    take("requested-heartbeat", Key.HEARTBEAT, it -> Spring.duration(it, ChronoUnit.SECONDS));
    take("requested-channel-max", Key.CHANNEL_MAX, UnaryOperator.identity());
    take("connection-timeout", Key.CONNECT_TIMEOUT, Spring::millis);
    take("channel-rpc-timeout", Key.RPC_TIMEOUT, Spring::millis);
    take("publisher-confirms", Key.CONFIRMS, Spring::flag);
    choose(
        "publisher-confirm-type", Key.CONFIRMS, List.of("simple", "correlated"), List.of("none"));
    take("publisher-returns", Key.MANDATORY, Spring::flag);
    take("template.mandatory", Key.MANDATORY, Spring::flag);
    String type = all("listener.type").stream().map(file::value).findFirst().orElse("simple");
    String listener = "listener." + (type.equalsIgnoreCase("direct") ? "direct" : "simple");
    all("listener.type").forEach(key -> reading.translate(key, ROOT + "." + listener, null));
    choose(
        listener + ".acknowledge-mode", Key.AUTO_ACK, List.of("none"), List.of("auto", "manual"));
    take(listener + ".prefetch", Key.PREFETCH, UnaryOperator.identity());
    take(listener + ".batch-size", Key.ACK_EVERY, UnaryOperator.identity());
    for (FileKey key : file.keys()) {
      if (!reading.knows(key)
          && Spring.under(key, ROOT + ".listener")
              .filter(it -> it.matches("(?i)(simple|direct|stream)\\..*"))
              .isPresent()) {
        reading.leaveOut(
            key, "it is for another kind of listener, or for the application's handlers");
      }
    }
    all("ssl.bundle").forEach(this::bundle);
    reading.byDefault(ROOT + ".publisher-confirm-type", Scope.PRODUCER, Key.CONFIRMS.text, "false");
    reading.byDefault(ROOT + ".template.mandatory", Scope.PRODUCER, Key.MANDATORY.text, "false");
    reading.byDefault(
        ROOT + "." + listener + ".prefetch", Scope.CONSUMER, Key.PREFETCH.text, "250");
  }

  private void bundle(FileKey named) {
    put(named, Key.TLS, name -> "true");
    if (file.run().isEmpty() || starts()) {
      return;
    }
    Map<String, FileKey> parts = Spring.bundle(file.keys(), file.value(named));
    if (parts.isEmpty()) {
      reading.refuse(
          named,
          Key.TRUST_STORE.toString(),
          "The file has no such bundle under spring.ssl.bundle.");
    }
    parts.forEach(
        (part, key) -> {
          switch (part) {
            case "jks.truststore.location" -> put(key, Key.TRUST_STORE, it -> it);
            case "jks.truststore.password" -> put(key, Key.TRUST_STORE_PASSWORD, it -> it);
            case "jks.keystore.location" -> put(key, Key.KEY_STORE, it -> it);
            case "jks.keystore.password" -> put(key, Key.KEY_STORE_PASSWORD, it -> it);
            case "jks.key.password" -> put(key, Key.KEY_PASSWORD, it -> it);
            case "jks.truststore.type", "jks.keystore.type" ->
                reading.leaveOut(key, "the store tells its type");
            case "pem.truststore.certificate" -> {
              put(key, Key.TRUST_STORE, it -> it);
              put(key, Key.TRUST_STORE_TYPE, it -> "pem");
            }
            default ->
                reading.refuse(
                    key,
                    Key.KEY_STORE.toString(),
                    "mqlab takes a client's certificate and key only as one store.");
          }
        });
  }

  /** A property that is one of Spring's words, each of which means yes or no. */
  private void choose(String property, Key setting, List<String> yes, List<String> no) {
    for (FileKey key : all(property)) {
      String word = file.value(key).toLowerCase(Locale.ROOT);
      if (!yes.contains(word) && !no.contains(word) && !word.contains("${")) {
        throw key.problem(
            "must be one of " + String.join(", ", yes) + ", " + String.join(", ", no) + ".");
      }
      put(key, setting, it -> word.contains("${") ? it : Boolean.toString(yes.contains(word)));
    }
  }

  private List<FileKey> all(String property) {
    return file.keys().stream()
        .filter(key -> Spring.is(key, ROOT + "." + property) && !key.value().isEmpty())
        .toList();
  }

  private void take(String property, Key setting, UnaryOperator<String> meaning) {
    all(property).forEach(key -> put(key, setting, meaning));
  }

  private void put(FileKey key, Key setting, UnaryOperator<String> meaning) {
    if (starts() && RabbitBroker.LOGIN.matcher(setting.text).matches()) {
      reading.override(key, NO_LOGIN);
      return;
    }
    if (setting.form != Form.TEXT && setting != Key.TLS && setting != Key.TRUST_STORE_TYPE) {
      key.requireOneValue();
    }
    boolean store = setting == Key.TRUST_STORE || setting == Key.KEY_STORE;
    String value = store ? file.location(key).toString() : meaning.apply(file.value(key));
    if (Options.NEVER_ENDLESS.contains(setting) && value.equals("0")) {
      reading.override(key, "mqlab never waits for ever");
    } else {
      reading.apply(key, setting.scope, setting.text, value);
    }
  }

  /** A URI may also hold the login, and ask for TLS. */
  private void address(FileKey key) {
    reading.override(key, "the target names the nodes");
    if (starts() || !key.value().matches("(?s).*[@/].*")) {
      return;
    }
    Matcher uri = ADDRESS.matcher(file.value(key));
    if (!uri.lookingAt()) {
      return;
    }
    if ("amqps://".equals(uri.group(1))) {
      put(key, Key.TLS, text -> "true");
    }
    List<Key> parts = List.of(Key.USERNAME, Key.PASSWORD, Key.VIRTUAL_HOST);
    for (Key part : parts) {
      Optional.ofNullable(uri.group(2 + parts.indexOf(part)))
          .map(text -> Target.Running.unescape(text).orElse(text))
          .ifPresent(text -> reading.handOver(key, part.scope, part.text, text));
    }
  }

  private boolean starts() {
    return file.run().filter(Scenario::startsCluster).isPresent();
  }
}
