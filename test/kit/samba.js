import { existsSync } from "node:fs";
import { mkdir, mkdtemp, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { issueCertificate } from "./certificates.js";
import { AS_ROOT, clientOf, execute, launch, mayBeRoot } from "./server-process.js";
import { hasSlapd } from "./slapd.js";

const SERVER = "/usr/sbin/samba";
/** A file from each Debian package that these tests need. */
export const PROGRAMS = {
  samba: SERVER,
  "samba-ad-provision": "/usr/share/samba/setup/provision.ldif",
  "samba-dsdb-modules": "/usr/share/doc/samba-dsdb-modules/copyright",
  "samba-vfs-modules": "/usr/share/doc/samba-vfs-modules/copyright",
};
/** Samba's ports are fixed and below 1024, which takes root. */
export const hasSamba = hasSlapd && mayBeRoot && Object.values(PROGRAMS).every(existsSync);

export const DOMAIN = "DC=example,DC=test";
const ADMINISTRATOR = { bindDn: "Administrator@example.test", password: "Correct.Horse1" };

/**
 * A throwaway Active Directory controller that serves LDAP alone, on loopback. Only one can run on
 * a machine, so all tests that need it are in one file.
 */
export async function startSamba() {
  const folder = await mkdtemp(join(tmpdir(), "rejoin-samba-"));
  const settings = join(folder, "etc", "smb.conf");
  const certificate = await issueCertificate(folder);
  const login = {
    url: "ldaps://127.0.0.1:636",
    caFile: certificate.certificateFile,
    ...ADMINISTRATOR,
  };
  const client = clientOf(login, DOMAIN);
  let stop = async () => {};
  async function destroy() {
    await stop();
    await asRoot("rm", "-rf", folder);
  }
  try {
    await provision(folder, settings, certificate);
    const command = [...AS_ROOT, SERVER, "--interactive", "--model=single", "-s", settings];
    // It is then up to the connector to keep a password from going in clear text.
    command.push("--option=ldap server require strong auth=no");
    // It ends with its input, which needs no right to signal a process of root's.
    stop = await launch(command, client, (server) => server.stdin.end());
  } catch (error) {
    await destroy();
    throw error;
  }
  const tool = (...words) => asRoot("samba-tool", ...words, "-s", settings);
  return { ...login, ...client, tool, destroy, signIn: (...account) => signIn(login, ...account) };
}

const REFUSALS = { 773: "must change", 533: "disabled", "52e": "wrong" };

/** What the controller makes of a password. It gives no other refusal unless the password is right. */
function signIn(login, bindDn, password) {
  return clientOf({ ...login, bindDn, password })
    .search("-s", "base", "-b", "", "1.1")
    .then(
      () => "accepted",
      ({ stderr }) => REFUSALS[/data (\w+)/.exec(stderr)?.[1]] ?? stderr,
    );
}

async function provision(folder, settings, { certificateFile, keyFile }) {
  const options = {
    interfaces: "127.0.0.1",
    "bind interfaces only": "yes",
    "server services": "ldap",
    "tls certfile": certificateFile,
    "tls keyfile": keyFile,
    "tls cafile": certificateFile,
    "log file": join(folder, "log"),
    "pid directory": folder,
    "ncalrpc dir": join(folder, "ncalrpc"),
    "winbindd socket directory": join(folder, "winbindd"),
    "ntp signd socket directory": join(folder, "ntp"),
  };
  await asRoot("chown", "root", keyFile);
  // With an empty file to start from, nothing is taken from the machine's own settings.
  await mkdir(dirname(settings));
  await writeFile(settings, "");
  await asRoot(
    "samba-tool",
    ...["domain", "provision", "-s", settings, `--targetdir=${folder}`, "--server-role=dc"],
    ...["--realm=EXAMPLE.TEST", "--domain=EXAMPLE", "--host-name=dc1", "--host-ip=127.0.0.1"],
    ...["--dns-backend=NONE", `--adminpass=${ADMINISTRATOR.password}`],
    ...Object.entries(options).map(([name, value]) => `--option=${name}=${value}`),
  );
}

function asRoot(...command) {
  return execute(AS_ROOT[0], [...AS_ROOT.slice(1), ...command]);
}
