package io.mqlab.kafka.files;

import io.mqlab.ability.settings.AppFile;
import io.mqlab.ability.settings.FileKey;
import io.mqlab.api.scenario.Scope;
import java.io.File;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Gives the Java client certificates and keys that a key holds, or names the file or folder of. */
record Pem(AppFile file, Scope scope) {
  private static final Pattern BLOCK =
      Pattern.compile("-----BEGIN ([A-Z ]++)-----([A-Za-z\\d+/=\\s]++)-----END \\1-----");
  // The version and the algorithm with which PKCS #8 leads an RSA key.
  private static final byte[] RSA = HexFormat.of().parseHex("020100300d06092a864886f70d0101010500");

  void trust(FileKey key) {
    put(key, "truststore", "certificates", certificates(key));
  }

  void certificate(FileKey key) {
    put(key, "keystore", "certificate.chain", certificates(key));
  }

  /** Returns whether the key is encrypted. */
  boolean privateKey(FileKey key) {
    Optional<String> found =
        blocks(key)
            .filter(it -> it.group(1).matches("(ENCRYPTED |RSA )?PRIVATE KEY"))
            .map(it -> it.group(1).startsWith("RSA") ? asPkcs8(it.group(2)) : it.group())
            .findFirst();
    put(key, "keystore", "key", found.orElse(""));
    return found.filter(text -> text.contains("ENCRYPTED")).isPresent();
  }

  private void put(FileKey key, String store, String part, String text) {
    if (text.isEmpty()) {
      file.reading()
          .refuse(
              key,
              null,
              part.equals("key")
                  ? "It names no readable key that Java takes. To convert one: openssl pkcs8"
                      + " -topk8."
                  : "It names no readable file with a PEM certificate.");
    } else {
      file.reading().handOver(key, scope, "ssl." + store + "." + part, text);
      if (file.reading().value(scope, "ssl." + store + ".type").filter("PEM"::equals).isEmpty()) {
        file.reading().apply(key, scope, "ssl." + store + ".type", "PEM");
      }
    }
  }

  private String certificates(FileKey key) {
    return blocks(key)
        .filter(block -> block.group(1).equals("CERTIFICATE"))
        .map(MatchResult::group)
        .distinct()
        .collect(Collectors.joining("\n"));
  }

  private Stream<MatchResult> blocks(FileKey key) {
    String value = file.value(key);
    if (value.contains("-----BEGIN")) {
      return BLOCK.matcher(value).results();
    }
    File named = file.location(key).toFile();
    return Stream.of(Objects.requireNonNullElse(named.listFiles(File::isFile), new File[] {named}))
        .flatMap(each -> file.text(each.toPath()).stream())
        .flatMap(text -> BLOCK.matcher(text).results());
  }

  private static String asPkcs8(String base64) {
    byte[] key = Base64.getMimeDecoder().decode(base64.replace("=", "").replaceAll("\\s", ""));
    ByteBuffer der = ByteBuffer.allocate(4 + RSA.length + 4 + key.length);
    der.putShort((short) 0x3082).putShort((short) (der.capacity() - 4)).put(RSA);
    der.putShort((short) 0x0482).putShort((short) key.length).put(key);
    return "-----BEGIN PRIVATE KEY-----\n%s\n-----END PRIVATE KEY-----"
        .formatted(Base64.getEncoder().encodeToString(der.array()));
  }
}
