package io.mqlab.store.scenario;

import static io.mqlab.api.BadInputException.refuseIf;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Broker;
import io.mqlab.api.deploy.OutsideClients;
import io.mqlab.api.scenario.App;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.FaultPlan;
import io.mqlab.api.scenario.Load;
import io.mqlab.api.scenario.Mode;
import io.mqlab.api.scenario.Payload;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Topics;
import io.mqlab.api.workload.Workload;
import io.mqlab.store.UserFiles;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** Resolves the options that describe the user's application and its messages. */
final class AppResolver {
  /** A message that starts so names the file that holds it. */
  static final String FROM_FILE = "@";

  private static final int USUAL_PARTITIONS = 3;
  private static final int USUAL_RATE = 30;
  private static final int LARGEST_BODY_BYTES = 1 << 20;

  record Header(String name, String value) {
    boolean fitsHttp() {
      return !name.matches("(?i)connection|content-length|expect|host|upgrade")
          && value.matches("[ -~]*");
    }
  }

  private final OptionReader reader;
  private final Broker broker;
  private final Mode mode;

  AppResolver(OptionReader reader, Broker broker, Mode mode) {
    this.reader = reader;
    this.broker = broker;
    this.mode = mode;
  }

  /** Empty if the scenario names none. Call it before any default is filled in. */
  Optional<App> resolve(boolean started) {
    if (!reader.has(Option.APP)) {
      if (reader.has(Option.MESSAGE)) {
        throw reader.problem(
            Option.MESSAGE, "this is a message for --app. For their number, give --messages.");
      }
      reader.refuse(Option.Trait.APP_ONLY, "this goes with --app, which starts your application.");
      return Optional.empty();
    }
    refuseWhatCannotGoWithIt(started);
    int instances = reader.count(Option.APP_INSTANCES);
    App.Input input = input(instances);
    App app =
        new App(
            reader.optional(Option.APP, String.class).orElseThrow(),
            folder(),
            instances,
            input,
            output(),
            reader.optional(Option.APP_DEAD_LETTERS, String.class),
            template(input),
            reader.orDefault(Option.APP_START_TIMEOUT, Duration.class),
            reader.orDefault(Option.APP_QUIET, Duration.class),
            mode == Mode.VERIFY && !reader.has(Option.RATE));
    for (String topic : app.topics()) {
      if (Collections.frequency(app.topics(), topic) > 1) {
        throw reader.problem(
            Option.APP,
            ("'%s' is named twice among what it reads, writes and gives up on. A message would"
                    + " count as a result of itself.")
                .formatted(topic));
      }
    }
    return Optional.of(app);
  }

  /** A partition for each instance, and a leader on each node. */
  Topics topics(App app, OptionalInt replicas) {
    int usual = broker.consumersSharePartitions() ? 1 : Math.max(USUAL_PARTITIONS, app.instances());
    reader.narrow(Option.PARTITIONS, 1, 1000);
    return new Topics.Created(1, reader.count(Option.PARTITIONS, usual), replicas);
  }

  /** mqlab is the one producer, and the one reader of what comes out. */
  Load load(App app) {
    OptionalDouble rate =
        app.fitsRate()
            ? OptionalDouble.of(USUAL_RATE)
            : reader.orDefault(
                Option.RATE, mode == Mode.BENCH ? "max" : "100", OptionalDouble.class);
    LoadResolver.checkStress(reader, mode, rate);
    reader.narrow(Option.MESSAGES, 1, App.MOST_MESSAGES);
    Optional<Long> messages = reader.optional(Option.MESSAGES, Long.class);
    if (messages.isEmpty()) {
      reader.setDefault(Option.DURATION, LoadResolver.usualDuration(mode));
    }
    Optional<Duration> duration = reader.optional(Option.DURATION, Duration.class);
    Duration warmup =
        reader.orDefault(
            Option.WARMUP,
            mode == Mode.VERIFY || messages.isPresent() ? "0s" : "5s",
            Duration.class);
    if (messages.isEmpty()
        && rate.orElse(0) * (double) warmup.plus(duration.orElseThrow()).toSeconds()
            > App.MOST_MESSAGES) {
      throw reader.problem(
          Option.RATE,
          "an application is sent at most %s. Lower the rate or the duration."
              .formatted(Words.count(App.MOST_MESSAGES, "message")));
    }
    return new Load(
        duration,
        messages.map(OptionalLong::of).orElse(OptionalLong.empty()),
        warmup,
        rate,
        new Payload.Generated(Math.max(1, app.message().body().getBytes(UTF_8).length), 0),
        0,
        1,
        1,
        1,
        OptionalLong.empty(),
        Duration.ZERO,
        Integer.MAX_VALUE);
  }

  /** With the settings that clients need if they keep their usual defaults. */
  Scenario prepare(Scenario scenario) {
    return scenario
        .app()
        .map(app -> outsideClients().prepare(scenario, app.topics()))
        .orElse(scenario);
  }

  void checkFaults(FaultPlan plan, Option source) {
    boolean app = reader.has(Option.APP);
    for (FaultKind kind : plan.kinds()) {
      if (!app && kind.needs(FaultKind.Need.APP)) {
        throw reader.problem(source, kind + " strikes your application, so it needs --app.");
      }
      if (app && kind.killsClient()) {
        throw reader.problem(source, kind + " strikes mqlab's own clients. Use kill-app.");
      }
      if (app && kind.needs(FaultKind.Need.PACKET_LOSS)) {
        throw reader.problem(
            source,
            kind
                + " cannot go with --app: the application's traffic goes through mqlab's relay,"
                + " which carries streams, and so cannot drop packets.");
      }
    }
  }

  static String topic(String text) {
    refuseIf(text.isBlank(), "the name is empty.");
    refuseIf(text.contains(","), "this takes one name.");
    return text.strip();
  }

  /** Only the application that mqlab starts is to get the messages. */
  static String localUrl(String text) {
    String url = ValueType.httpUrl(text);
    try {
      URI parsed = new URI(url.replace(App.PORT, "1").replace(App.ID, "1"));
      refuseIf(
          !String.valueOf(parsed.getHost())
              .matches("(?i)localhost|127(\\.\\d{1,3}){3}|\\[::1]|0\\.0\\.0\\.0"),
          "mqlab starts the application on this machine, so the host must be localhost or"
              + " 127.0.0.1.");
      refuseIf(parsed.getPort() > 65_535, "a port is at most 65535.");
      refuseIf(
          parsed.getUserInfo() != null,
          "give a login as --message-header 'Authorization: ...', and not in the URL.");
    } catch (URISyntaxException e) {
      throw new BadInputException(
          "this is no URL (%s). Only {port} and {id} are replaced in it.".formatted(e.getReason()));
    }
    return url;
  }

  static Header header(String text) {
    String[] parts = text.split("[:=]", 2);
    // The text is not repeated: it may be a password that lacks only its name.
    refuseIf(
        parts.length < 2 || !parts[0].strip().matches("[\\w.-]{1,200}"),
        "a header is written 'NAME: TEXT', with letters, digits, '.', '-' and '_' in its name.");
    return new Header(parts[0].strip(), parts[1].strip());
  }

  private void refuseWhatCannotGoWithIt(boolean started) {
    if (!started) {
      throw reader.problem(
          Option.APP,
          "an application is tested only on a cluster that mqlab starts: on yours it would be"
              + " killed while it held real messages. Name a broker in place of the URL;"
              + " --broker-config makes the cluster like yours.");
    }
    outsideClients();
    if (!reader.optional(Option.WORKLOAD, String.class).stream().allMatch(Workload.QUEUE::equals)) {
      throw reader.problem(Option.WORKLOAD, "with --app, the application is the workload.");
    }
    reader.refuse(
        Option.Trait.OWN_CLIENTS,
        "this cannot go with --app. The application has its own clients, on a plain cluster on"
            + " this machine, and --message says what it is sent.");
    reader.completed().settings().forEach(AppResolver::refuseIfOfClients);
  }

  private static void refuseIfOfClients(String name, OptionValue value) {
    if (name.matches("(client|producer|consumer)\\..*")) {
      throw value.problem(name + ": with --app the clients are yours, so set it in them.");
    }
  }

  private OutsideClients outsideClients() {
    return broker
        .ability(OutsideClients.class)
        .filter(any -> broker.hasQueues())
        .orElseThrow(
            () ->
                reader.problem(
                    Option.APP, "the plug-in " + broker.name() + " cannot test an application."));
  }

  private Path folder() {
    reader.setDefault(Option.APP_DIR, ".");
    Path folder = reader.absolutePath(Option.APP_DIR).orElseThrow();
    if (!Files.isDirectory(folder)) {
      throw reader.problem(Option.APP_DIR, folder + " is no folder.");
    }
    return folder;
  }

  private App.Input input(int instances) {
    Optional<String> url = reader.optional(Option.APP_POST, String.class);
    if (url.isEmpty()) {
      return new App.Reads(
          reader
              .optional(Option.APP_READS, String.class)
              .orElseThrow(() -> lacks("how messages go in: --app-reads NAME or --app-post URL")));
    }
    if (instances > 1 && !url.get().contains(App.PORT)) {
      throw reader.problem(
          Option.APP_POST, "each instance has a port of its own, so write {port} for it.");
    }
    return new App.Post(url.get());
  }

  private App.Output output() {
    List<String> topics = reader.list(Option.APP_WRITES, String.class);
    if (topics.size() > App.MOST_OUTPUTS) {
      throw reader.problem(Option.APP_WRITES, "name at most " + App.MOST_OUTPUTS + ".");
    }
    return topics.isEmpty()
        ? new App.Results(
            reader
                .optional(Option.APP_RESULTS, String.class)
                .orElseThrow(
                    () ->
                        lacks("how results come out: --app-writes NAME or --app-results COMMAND")))
        : new App.Writes(topics);
  }

  private BadInputException lacks(String what) {
    return reader.problem(Option.APP, "mqlab must be told " + what + ".");
  }

  private App.Template template(App.Input input) {
    String body = body();
    Map<String, String> headers = new LinkedHashMap<>();
    for (Header header : reader.list(Option.MESSAGE_HEADER, Header.class)) {
      if (input instanceof App.Post && !header.fitsHttp()) {
        throw reader.problem(
            Option.MESSAGE_HEADER,
            "HTTP cannot carry '%s' as it is: it is the client's own, or its text is not plain ASCII."
                .formatted(header.name()));
      }
      if (headers.put(header.name(), header.value()) != null) {
        throw reader.problem(Option.MESSAGE_HEADER, "'" + header.name() + "' is given twice.");
      }
    }
    // The usual key is not enough, since most applications pass no key on.
    Optional<String> address =
        input instanceof App.Post post
            ? Optional.of(post.url())
            : reader.optional(Option.MESSAGE_KEY, String.class);
    if (Stream.of(Stream.of(body), headers.values().stream(), address.stream())
        .flatMap(texts -> texts)
        .noneMatch(text -> text.contains(App.ID))) {
      throw reader.problem(
          Option.MESSAGE,
          "the message has no {id}, by which mqlab finds its result. Put {id} in the body, in"
              + " --message-key or in a --message-header.");
    }
    return new App.Template(
        reader.get(Option.MESSAGE_KEY, String.class),
        headers,
        body,
        reader.orDefault(Option.MESSAGE_ID, App.IdForm.class));
  }

  private String body() {
    String typed = reader.orDefault(Option.MESSAGE, String.class);
    if (!typed.startsWith(FROM_FILE)) {
      return typed;
    }
    return reader
        .optional(
            Option.MESSAGE,
            text -> {
              Path file = OptionReader.path(text.substring(1)).toAbsolutePath().normalize();
              reader.respell(Option.MESSAGE, FROM_FILE + file);
              String body = UserFiles.text(file, LARGEST_BODY_BYTES);
              refuseIf(body.contains("\0"), file + " is not UTF-8 text. Save it as UTF-8.");
              // An editor's line ends are no part of the message.
              return body.replaceAll("\r\n?", "\n").stripTrailing();
            })
        .orElseThrow();
  }
}
