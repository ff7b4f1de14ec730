package io.mqlab.engine.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mqlab.api.BadInputException;
import io.mqlab.lab.fetch.Cache;
import io.mqlab.store.scenario.Option;
import io.mqlab.store.scenario.OptionReader;
import io.mqlab.store.scenario.OptionValue;
import io.mqlab.store.scenario.ScenarioDraft;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;

/**
 * Keeps a scenario file from running code unasked. A file may name only a jar that the user has
 * given to {@code --plugin} or {@code --client-jar} before, at the same path and with the same
 * contents.
 */
record PlugInConsent(Cache cache) {
  static void require(ScenarioDraft draft, Map<String, String> environment) {
    for (Option option : Option.having(Option.Trait.CODE)) {
      for (Path jar : new OptionReader(draft, environment).absolutePaths(option)) {
        new PlugInConsent(Cache.from(environment))
            .require(jar, option, draft.get(option).orElseThrow());
      }
    }
  }

  private void require(Path jar, Option option, OptionValue named) {
    String flag = "--" + option.key();
    try {
      Path mark = cache.folder("plug-ins").resolve(fingerprint(jar));
      if (Set.of(flag, "--vary " + option.key()).contains(named.place())) {
        Files.writeString(mark, jar + "\n");
      } else if (!Files.exists(mark)) {
        throw new BadInputException(
            ("%s: the scenario would run the code in %s, which is new or has changed. If you trust"
                    + " it, name it with %s.")
                .formatted(named.place(), jar, flag));
      }
    } catch (NoSuchFileException e) {
      throw new BadInputException(jar + ": there is no such file.", e);
    } catch (IOException e) {
      throw new BadInputException("cannot use " + jar + ": " + e.getMessage(), e);
    }
  }

  private static String fingerprint(Path jar) throws IOException {
    if (Files.exists(jar) && !Files.isRegularFile(jar)) {
      throw new IOException("it is not a file.");
    }
    try (DigestInputStream in =
        new DigestInputStream(Files.newInputStream(jar), MessageDigest.getInstance("SHA-256"))) {
      in.getMessageDigest().update((jar + "\0").getBytes(UTF_8));
      in.transferTo(OutputStream.nullOutputStream());
      return HexFormat.of().formatHex(in.getMessageDigest().digest());
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every Java has SHA-256", e);
    }
  }
}
