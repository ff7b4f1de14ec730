package io.mqlab.engine.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Io;
import io.mqlab.lab.fetch.Cache;
import io.mqlab.store.scenario.Option;
import io.mqlab.store.scenario.OptionReader;
import io.mqlab.store.scenario.OptionValue;
import io.mqlab.store.scenario.ScenarioDraft;
import io.mqlab.store.scenario.Secrets;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Keeps a scenario file from running code unasked. A file may name only what the user has given to
 * that option's flag before: a jar at the same path and with the same contents, or the same command
 * in the same folder.
 */
record Consent(ScenarioDraft draft, Map<String, String> environment) {

  static void require(ScenarioDraft draft, Map<String, String> environment) {
    Consent consent = new Consent(draft, environment);
    OptionReader reader = new OptionReader(draft, environment);
    for (Option option : Option.having(Option.Trait.CODE)) {
      reader.absolutePaths(option).forEach(jar -> consent.toJar(option, jar));
    }
    for (Option option : Option.having(Option.Trait.COMMAND)) {
      Path folder = reader.absolutePath(Option.APP_DIR).orElse(Path.of("").toAbsolutePath());
      reader.optional(option, String::strip).ifPresent(it -> consent.toCommand(option, it, folder));
    }
  }

  private void toJar(Option option, Path jar) {
    if (Files.exists(jar) && !Files.isRegularFile(jar)) {
      throw new BadInputException("cannot use " + jar + ": it is not a file.");
    }
    try (InputStream contents = Files.newInputStream(jar)) {
      require(option, jar, fingerprint(jar.toString(), contents), "the code in " + jar);
    } catch (NoSuchFileException e) {
      throw new BadInputException(jar + ": there is no such file.", e);
    } catch (IOException e) {
      throw new BadInputException("cannot use " + jar + ": " + e.getMessage(), e);
    }
  }

  private void toCommand(Option option, String command, Path folder) {
    String shown = Secrets.inArguments(List.of(command)).scrub(command);
    try {
      require(
          option,
          folder,
          fingerprint(folder + "\0" + command, InputStream.nullInputStream()),
          "the command '" + shown + "' in " + folder);
    } catch (IOException e) {
      throw Io.failure("note that you trust the command", e);
    }
  }

  private void require(Option option, Path where, String fingerprint, String what)
      throws IOException {
    String flag = "--" + option.key();
    OptionValue named = draft.get(option).orElseThrow();
    Path mark = Cache.from(environment).folder("plug-ins").resolve(fingerprint);
    boolean inFilesFolder =
        Option.having(Option.Trait.COMMAND).contains(option)
            && draft.has(Option.APP_DIR)
            && !typed(Option.APP_DIR)
            && !where.normalize().equals(Path.of("").toAbsolutePath());
    if (typed(option) && !inFilesFolder) {
      Files.writeString(mark, where + "\n");
    } else if (!Files.exists(mark)) {
      throw named.problem(
          "the scenario would run %s, which is new or has changed. If you trust it, name it with %s."
              .formatted(what, flag + (inFilesFolder ? ", and its folder with --app-dir" : "")));
    }
  }

  private boolean typed(Option option) {
    return Set.of("--" + option.key(), "--vary " + option.key())
        .contains(draft.get(option).orElseThrow().place());
  }

  private static String fingerprint(String name, InputStream contents) throws IOException {
    try (DigestInputStream in =
        new DigestInputStream(contents, MessageDigest.getInstance("SHA-256"))) {
      in.getMessageDigest().update((name + "\0").getBytes(UTF_8));
      in.transferTo(OutputStream.nullOutputStream());
      return HexFormat.of().formatHex(in.getMessageDigest().digest());
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every Java has SHA-256", e);
    }
  }
}
