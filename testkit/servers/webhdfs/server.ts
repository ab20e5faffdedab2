import type { HttpFaults } from "../faults.js";
import { type HttpService, startServer, type TestServer, type TestServerOptions } from "../http-server.js";
import { SUPERUSER } from "./inode.js";
import { NameSpace, walk } from "./name-space.js";
import { dataNode, httpFsGateway, nameNode } from "./nodes.js";
import type { WebHdfsSecurity } from "./security.js";

/** The options of `startWebHdfsServer`. */
export interface WebHdfsServerOptions extends TestServerOptions, WebHdfsSecurity {
  /** Whether it is an HttpFS gateway, and not name nodes with a data node. */
  readonly httpFs?: boolean;
  /** How many name nodes, or gateways, serve the same files. By default one. */
  readonly nameNodes?: number;
  /** The most entries in one page of a listing. By default 1000. */
  readonly pageSize?: number;
}

/** By default what a test puts there belongs to `hdfs`, and anyone may read and write it. */
export interface WebHdfsOwnership {
  readonly owner?: string;
  /** Such as `0o640`. */
  readonly permission?: number;
}

/** A small HDFS in memory. `faults` and `requests` cover all its nodes. */
export interface WebHdfsServer extends TestServer {
  /** The first name node as a batch names it, such as `webhdfs://127.0.0.1:41234`. */
  readonly root: string;
  /** Close one to take it down. */
  readonly nameNodes: readonly { readonly address: string; close(): Promise<void> }[];
  /** Which name node is active, from 0. The others answer that they stand by. */
  active: number;
  /** Writes a file, and makes its folders. */
  put(path: string, content: Uint8Array | string, ownership?: WebHdfsOwnership): void;
  makeFolder(path: string, ownership?: WebHdfsOwnership): void;
  /** A file's bytes, if there is one. */
  get(path: string): Buffer | undefined;
  /** The paths of all files, and of empty folders with a `/` at the end, sorted. */
  paths(): string[];
}

/** Starts a WebHDFS server for tests, on free ports of the loopback address. */
export async function startWebHdfsServer(options: WebHdfsServerOptions = {}): Promise<WebHdfsServer> {
  const { httpFs: isHttpFs = false, nameNodes: count = 1, pageSize = 1000, tls } = options;
  const files = new NameSpace();
  const cluster = { files, security: options, isHttpFs, pageSize };
  const nodes: TestServer[] = [];
  const faults: HttpFaults = (request) => {
    server.requests.push(`${request.method} ${request.url}`);
    return server.faults?.(request);
  };
  async function start(service: HttpService): Promise<TestServer> {
    const started = await startServer(service, { faults, tls });
    nodes.push(started);
    return started;
  }

  const dataNodeUrl = isHttpFs ? undefined : (await start(dataNode(cluster))).url;
  const serviceOf = (index: number): HttpService =>
    dataNodeUrl
      ? nameNode(cluster, dataNodeUrl, () => server.active === index)
      : httpFsGateway(cluster, tls ? "https:" : "http:");
  const nameNodes = await Promise.all(Array.from({ length: count }, (_, index) => start(serviceOf(index))));
  const [{ url }] = nameNodes;

  const server: WebHdfsServer = {
    url,
    root: `${tls ? "swebhdfs" : "webhdfs"}://${new URL(url).host}`,
    nameNodes: nameNodes.map((node) => ({ address: new URL(node.url).host, close: () => node.close() })),
    active: 0,
    faults: options.faults,
    requests: [],
    put(path, content, { owner = SUPERUSER, permission = 0o666 } = {}) {
      Object.assign(files.create(SUPERUSER, path, permission, true), { owner, content: Buffer.from(content) });
    },
    makeFolder(path, { owner = SUPERUSER, permission = 0o777 } = {}) {
      Object.assign(files.makeFolder(SUPERUSER, path, permission), { owner, permission });
    },
    get(path) {
      const inode = new Map(walk("", files.root)).get(path);
      return inode?.children ? undefined : inode?.content;
    },
    paths: () =>
      [...walk("", files.root)]
        .filter(([path, { children }]) => path && !children?.size)
        .map(([path, { children }]) => (children ? `${path}/` : path))
        .sort(),
    async close() {
      await Promise.all(nodes.map((node) => node.close()));
    },
  };
  return server;
}
