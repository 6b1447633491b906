// English as people ask in it, and as programmers shorten it.
import { type Term, termOf } from "../text/terms.js";

const STOP_WORDS = new Set(
  `a an and are as at be been but by can could did do does for from has have how i if in into is it
  its me my of on or our should so than that the their them then there these they this those to
  via was we were what when where which who why will with would you your
  implementation implemented implements work works`.split(/\s+/),
);

// Short forms that are not simply the start of the word, or are too short to be tried as one.
const SHORT_FORMS = `application:app argument:arg asynchronous:async attribute:attr buffer:buf
  button:btn callback:cb command:cmd configuration:cfg connection:conn context:ctx database:db
  definition:def delete:del destination:dst directory:dir document:doc environment:env error:err
  exception:exc expression:expr extension:ext filesystem:fs format:fmt function:fn function:func
  generate:gen header:hdr identifier:id image:img index:idx integer:int length:len library:lib
  manager:mgr maximum:max memory:mem message:msg minimum:min number:num object:obj operation:op
  option:opt package:pkg parameter:param password:pwd pointer:ptr reference:ref request:req
  response:res source:src statement:stmt string:str temporary:tmp transaction:tx utility:util
  value:val variable:var vector:vec`
  .split(/\s+/)
  .map((pair) => pair.split(":"));

// Words that programmers use for one another. They are compared by their stems, so a word whose stem
// means something else ("setting", "tokenize") has no place here.
const SYNONYMS = `abort,cancel,interrupt add,append,insert,push allow,permit,accept array,list,slice
  attribute,property,field,key authenticate,login,signin backoff,delay begin,start,launch
  build,create,construct,make cache,memoize,remember,reuse call,invoke callback,handler,listener,hook
  check,validate,verify choose,select,pick,decide clean,cleanup,purge,prune clone,copy
  close,shutdown,dispose color,colour combine,merge,join compare,equal,diff
  compress,gzip,deflate,zip config,configuration,option,preference convert,coerce,cast,transform
  crash,panic,fatal credential,password,secret decode,deserialize,unmarshal,parse
  decompress,inflate,unzip,gunzip default,fallback delete,remove,drop,discard,unlink
  directory,folder disable,suppress,skip,ignore dispatch,route display,show,render,print
  download,fetch duplicate,unique,dedupe emit,fire,trigger,notify encode,serialize,marshal,stringify,dump
  encrypt,cipher error,exception,failure escape,quote,sanitize execute,run exit,quit,kill
  expire,ttl,timeout,deadline find,search,lookup,locate hash,digest,checksum hide,mask,redact
  initialize,setup,bootstrap item,element,entry iterate,loop,walk,traverse,visit length,size,count
  limit,throttle,cap load,read lock,mutex,semaphore log,trace middleware,interceptor,plugin
  parallel,concurrent parameter,argument pause,suspend,sleep,wait prompt,ask,question
  queue,backlog raise,throw refuse,reject,forbid,deny reload,restart,refresh retry,again,attempt
  save,store,persist,write send,transmit sort,order stop,halt
  subscribe,watch,observe,listen temporary,temp terminal,console,tty translate,i18n
  trim,strip truncate,shorten update,modify,change,edit url,uri
  linux,unix,posix macos,darwin,osx,bsd windows,win32,win`
  .split(/\s+/)
  .map((group) => group.split(",").map((word) => termOf(word)));

const SHORTEST_START = 4;
const LONGEST_START = 7;

export function isStopWord(word: string): boolean {
  return STOP_WORDS.has(word.toLowerCase());
}

export function synonymsOf(term: Term): Term[] {
  return SYNONYMS.filter((group) => group.includes(term)).flat();
}

/** What code may have for a word: `auth` for "authentication", `ctx` for "context", and back. */
export function otherSpellings(word: string): string[] {
  const singular = word.replace(/ies$/, "y").replace(/(?<!s)s$/, "");
  const listed = SHORT_FORMS.filter((pair) => pair.includes(singular) || pair.includes(word));
  const starts: string[] = [];
  for (let length = SHORTEST_START; length <= Math.min(LONGEST_START, word.length - 3); length++) {
    starts.push(word.slice(0, length));
  }
  return [...listed.flat(), ...starts, ...doersAndDeeds(singular)];
}

/** Stems keep "parsing" and "parser" apart, but code that does the one is called the other. */
function doersAndDeeds(word: string): string[] {
  const deed = /^(.{3,})[eo]r$/.exec(word)?.[1];
  if (deed) return [`${deed}ing`];
  const root = word.replace(/(?<=.{3})(?:ing|ed|ion|e)$/, "");
  return [`${root}er`, `${root}or`];
}
