package dev.belfry.server.builtin;

import java.net.InetAddress;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/** The addresses at which cloud providers serve instance metadata and credentials. */
final class MetadataAddresses {
  private static final List<String> METADATA_PREFIXES =
      toHexPrefixes(
          "169.254.0.0/16", // Link-local, which most providers use.
          "100.100.100.200/32", // Alibaba Cloud
          "100.96.0.96/32", // Volcengine
          "168.63.129.16/32", // Azure's WireServer
          "192.0.0.192/32", // Oracle Cloud Classic
          "fd00:ec2::/32", // AWS: instance metadata and EKS Pod Identity
          "fd20:ce::254/128", // Google Cloud
          "fd00:c1::a9fe:a9fe/128", // Oracle Cloud
          "fd00:a9fe:a9fe::1/128", // Akamai
          "fd00:42::42/128"); // Scaleway

  /** IPv6 ranges whose last 32 bits are an IPv4 address: compatible, mapped, and NAT64. */
  private static final List<String> IPV4_EMBEDDING_PREFIXES =
      List.of(
          "6:000000000000000000000000",
          "6:00000000000000000000ffff",
          "6:0064ff9b0000000000000000",
          "6:0064ff9b0001");

  private MetadataAddresses() {}

  /** Looks only at the bytes of {@code address}. Every link-local address counts. */
  static boolean contains(InetAddress address) {
    String hex = toHex(address);
    String target =
        IPV4_EMBEDDING_PREFIXES.stream().anyMatch(hex::startsWith)
            ? "4:" + hex.substring(hex.length() - 8)
            : hex;
    return address.isLinkLocalAddress() || METADATA_PREFIXES.stream().anyMatch(target::startsWith);
  }

  /** Each range is in CIDR notation, with a length that is a multiple of 4. */
  private static List<String> toHexPrefixes(String... ranges) {
    return Stream.of(ranges)
        .map(range -> range.split("/", 2))
        .map(parts ->
            toHex(InetAddress.ofLiteral(parts[0])).substring(0, 2 + Integer.parseInt(parts[1]) / 4))
        .toList();
  }

  /** The IP version, a colon, and the address in hexadecimal. */
  private static String toHex(InetAddress address) {
    byte[] bytes = address.getAddress();
    return (bytes.length == 4 ? "4:" : "6:") + HexFormat.of().formatHex(bytes);
  }
}
