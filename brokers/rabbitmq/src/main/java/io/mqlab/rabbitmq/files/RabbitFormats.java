package io.mqlab.rabbitmq.files;

import io.mqlab.ability.settings.AppFile;
import io.mqlab.ability.settings.FileKey;
import io.mqlab.ability.settings.FileReading;
import io.mqlab.ability.settings.SpringKeys;
import io.mqlab.api.Names;
import io.mqlab.api.scenario.KeyUse;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Settings;
import io.mqlab.api.scenario.Target;
import io.mqlab.rabbitmq.settings.ClientKey;
import io.mqlab.rabbitmq.settings.ClientSettings;
import io.mqlab.rabbitmq.settings.ValueFormat;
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
public final class RabbitFormats {
  private static final String ROOT = "spring.rabbitmq";
  private static final String NO_LOGIN = "the cluster that mqlab starts has its own login";
  private static final Pattern PREFIX = Pattern.compile("^(rabbitmq\\.)?((producer|consumer)\\.)?");
  private static final Pattern ADDRESS =
      Pattern.compile("(amqps?://)?(?:([^:@]*+)(?::([^@]*+))?@)?[^/,]*+(?:/([^,?]++))?");
  // Under any other name, these count only if the application's code passes them on.
  private static final List<Stray> STRAYS =
      List.of(
          new Stray(ClientKey.CONFIRMS, ".*(publisherconfirm(s|type)|confirmtype)"),
          new Stray(ClientKey.AUTO_ACK, ".*(rabbit|amqp).*(acknowledgemode|autoack|noack)|autoack"),
          new Stray(
              ClientKey.PERSISTENT, ".*(rabbit|amqp).*(deliverymode|persistent)|deliverymode"));

  private record Stray(ClientKey key, String names) {}

  private final AppFile file;
  private final FileReading reading;

  private RabbitFormats(AppFile file) {
    this.file = file;
    this.reading = file.reading();
  }

  /** As {@link Settings#spell}, with Spring's own words for the safe values. */
  public static String spell(Settings settings, ClientKey key, String safe) {
    String written =
        SpringKeys.relaxed(settings.origin(key.toString()).map(KeyUse::key).orElse(""));
    return settings.spell(
        key.toString(),
        written.endsWith("type") ? "correlated" : written.endsWith("mode") ? "auto" : safe);
  }

  public static Settings read(AppFile file) {
    return new RabbitFormats(file).read();
  }

  private Settings read() {
    boolean spring = !file.under(ROOT).isEmpty();
    if (spring) {
      spring();
    } else {
      file.keys().forEach(this::plain);
      reading.note(
          "Confirms and acknowledgements are the application's code to ask for. Unless they are"
              + " set, the run has both.");
    }
    for (FileKey key : file.keys()) {
      String name = SpringKeys.relaxed(key.key()).replace(".", "");
      for (Stray stray : STRAYS) {
        if (!reading.knows(key) && !key.value().isEmpty() && name.matches(stray.names())) {
          reading.refuse(
              key,
              stray.key().toString(),
              "The client does not read it under this name, so it counts only if the application's"
                  + " code passes it on.");
        }
      }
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
    List<ClientKey> matches =
        ClientKey.within(Scope.CLIENT).stream()
            .filter(
                it ->
                    (scope == Scope.CLIENT || it.scope == scope)
                        && ClientSettings.alike(it.text, name))
            .toList();
    List<String> known = ClientKey.within(Scope.CLIENT).stream().map(it -> it.text).toList();
    if (name.matches("host|port|uri|addresses")) {
      address(key);
    } else if (matches.isEmpty() && scope == Scope.CLIENT && Names.resemblesAny(name, known)) {
      reading.refuseTypo(key, name, known);
    }
    matches.forEach(setting -> put(key, setting, UnaryOperator.identity()));
  }

  private void spring() {
    for (ClientKey key : ClientKey.within(Scope.CLIENT)) {
      if (key.text.matches("username|password|virtual.host|ssl\\..*")) {
        String name = key.text.replace('.', '-').replace("ssl-", "ssl.");
        take(name, key, key.form == ValueFormat.FLAG ? SpringKeys::flag : UnaryOperator.identity());
      }
    }
    List.of("host", "port", "addresses").forEach(name -> all(name).forEach(this::address));
    take(
        "requested-heartbeat",
        ClientKey.HEARTBEAT,
        it -> SpringKeys.duration(it, ChronoUnit.SECONDS));
    take("requested-channel-max", ClientKey.CHANNEL_MAX, UnaryOperator.identity());
    take("connection-timeout", ClientKey.CONNECT_TIMEOUT, SpringKeys::millis);
    take("channel-rpc-timeout", ClientKey.RPC_TIMEOUT, SpringKeys::millis);
    take("publisher-confirms", ClientKey.CONFIRMS, SpringKeys::flag);
    choose(
        "publisher-confirm-type",
        ClientKey.CONFIRMS,
        List.of("simple", "correlated"),
        List.of("none"));
    take("publisher-returns", ClientKey.MANDATORY, SpringKeys::flag);
    take("template.mandatory", ClientKey.MANDATORY, SpringKeys::flag);
    String type = all("listener.type").stream().map(file::value).findFirst().orElse("simple");
    String listener = "listener." + (type.equalsIgnoreCase("direct") ? "direct" : "simple");
    all("listener.type").forEach(key -> reading.translate(key, ROOT + "." + listener, null));
    choose(
        listener + ".acknowledge-mode",
        ClientKey.AUTO_ACK,
        List.of("none"),
        List.of("auto", "manual"));
    take(listener + ".prefetch", ClientKey.PREFETCH, UnaryOperator.identity());
    take(listener + ".batch-size", ClientKey.ACK_EVERY, UnaryOperator.identity());
    for (FileKey key : file.under(ROOT + ".listener")) {
      String rest = SpringKeys.under(key, ROOT + ".listener").orElseThrow();
      if (!reading.knows(key) && rest.matches("(?i)(simple|direct|stream)\\..*")) {
        reading.leaveOut(
            key, "it is for another kind of listener, or for the application's handlers");
      }
    }
    all("ssl.bundle").forEach(this::bundle);
    reading.byDefault(
        ROOT + ".publisher-confirm-type", Scope.PRODUCER, ClientKey.CONFIRMS.text, "false");
    reading.byDefault(
        ROOT + ".template.mandatory", Scope.PRODUCER, ClientKey.MANDATORY.text, "false");
    reading.byDefault(
        ROOT + "." + listener + ".prefetch", Scope.CONSUMER, ClientKey.PREFETCH.text, "250");
  }

  private void bundle(FileKey named) {
    put(named, ClientKey.TLS, name -> "true");
    if (file.run().isEmpty() || starts()) {
      return;
    }
    Map<String, FileKey> parts = SpringKeys.bundle(file.keys(), file.value(named));
    if (parts.isEmpty()) {
      reading.refuse(
          named,
          ClientKey.TRUST_STORE.toString(),
          "The file has no such bundle under spring.ssl.bundle.");
    }
    parts.forEach(
        (part, key) -> {
          switch (part) {
            case "jks.truststore.location" -> put(key, ClientKey.TRUST_STORE, it -> it);
            case "jks.truststore.password" -> put(key, ClientKey.TRUST_STORE_PASSWORD, it -> it);
            case "jks.keystore.location" -> put(key, ClientKey.KEY_STORE, it -> it);
            case "jks.keystore.password" -> put(key, ClientKey.KEY_STORE_PASSWORD, it -> it);
            case "jks.key.password" -> put(key, ClientKey.KEY_PASSWORD, it -> it);
            case "jks.truststore.type", "jks.keystore.type" ->
                reading.leaveOut(key, "the store tells its type");
            case "pem.truststore.certificate" -> {
              put(key, ClientKey.TRUST_STORE, it -> it);
              put(key, ClientKey.TRUST_STORE_TYPE, it -> "pem");
            }
            default ->
                reading.refuse(
                    key,
                    ClientKey.KEY_STORE.toString(),
                    "mqlab takes a client's certificate and key only as one store.");
          }
        });
  }

  /** A property that is one of Spring's words, each of which means yes or no. */
  private void choose(String property, ClientKey setting, List<String> yes, List<String> no) {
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
        .filter(key -> SpringKeys.is(key, ROOT + "." + property) && !key.value().isEmpty())
        .toList();
  }

  private void take(String property, ClientKey setting, UnaryOperator<String> meaning) {
    all(property).forEach(key -> put(key, setting, meaning));
  }

  private void put(FileKey key, ClientKey setting, UnaryOperator<String> meaning) {
    if (starts() && setting.isLogin()) {
      reading.override(key, NO_LOGIN);
      return;
    }
    if (setting.form != ValueFormat.TEXT
        && setting != ClientKey.TLS
        && setting != ClientKey.TRUST_STORE_TYPE) {
      key.requireOneValue();
    }
    boolean store = setting == ClientKey.TRUST_STORE || setting == ClientKey.KEY_STORE;
    String value = store ? file.location(key).toString() : meaning.apply(file.value(key));
    if (ClientSettings.NEVER_ENDLESS.contains(setting) && value.equals("0")) {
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
      put(key, ClientKey.TLS, text -> "true");
    }
    List<ClientKey> parts = List.of(ClientKey.USERNAME, ClientKey.PASSWORD, ClientKey.VIRTUAL_HOST);
    for (ClientKey part : parts) {
      Optional.ofNullable(uri.group(2 + parts.indexOf(part)))
          .map(text -> Target.Running.unescape(text).orElse(text))
          .ifPresent(text -> reading.handOver(key, part.scope, part.text, text));
    }
  }

  private boolean starts() {
    return file.run().filter(Scenario::startsCluster).isPresent();
  }
}
