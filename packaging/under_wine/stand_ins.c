/* What Qt's Windows platform asks for, and Wine 8 lacks. One library serves under two names. */
#include <windows.h>

#define EXPORT __declspec(dllexport)

/* As mscms.dll: no screen has a colour profile. */
EXPORT HANDLE OpenColorProfileW(void) { return NULL; }
EXPORT HANDLE WcsCreateIccProfile(void) { return NULL; }
EXPORT BOOL GetColorProfileFromHandle(void) { return FALSE; }
EXPORT BOOL CloseColorProfile(void) { return FALSE; }

/* As the runtime class UISettings: a COM object is a pointer to its table of methods. */
enum { FACTORY, SETTINGS, COLOURS, INTERFACES };
enum { INSPECTABLE_METHODS = 6, MOST_METHODS = 32 };
static const DWORD id_starts[INTERFACES] = {0x00000035, 0x85361600, 0x03021be4};
static void *tables[INTERFACES][MOST_METHODS], *objects[INTERFACES];

static HRESULT WINAPI not_there(void) { return E_NOTIMPL; }
static HRESULT WINAPI nothing_to_do(void) { return S_OK; }
static ULONG WINAPI lives_for_good(void) { return 1; }

static HRESULT WINAPI find_interface(void *self, const GUID *id, void **found) {
    BOOL is_common = id->Data1 == 0 || id->Data1 == 0xaf86e2e0 || id->Data1 == 0x94ea2b94;
    *found = is_common ? self : NULL;
    for (int at = 0; at < INTERFACES; at++)
        if (id->Data1 == id_starts[at]) *found = &objects[at];
    return *found ? S_OK : E_NOINTERFACE;
}

static HRESULT WINAPI make_settings(void *self, void **made) {
    *made = &objects[SETTINGS];
    return S_OK;
}

static HRESULT WINAPI light_colour(void *self, int kind, BYTE argb[4]) {
    memset(argb, kind == 0 ? 0xff : 0x20, 4); /* 0 is the background */
    argb[0] = 0xff;
    return S_OK;
}

EXPORT HRESULT WINAPI DllGetActivationFactory(void *name, void **factory) {
    for (int at = 0; at < INTERFACES; at++) {
        for (int method = 0; method < MOST_METHODS; method++) tables[at][method] = not_there;
        tables[at][0] = find_interface;
        tables[at][1] = tables[at][2] = lives_for_good;
        objects[at] = tables[at];
    }
    tables[FACTORY][INSPECTABLE_METHODS] = make_settings;
    tables[COLOURS][INSPECTABLE_METHODS] = light_colour;
    tables[COLOURS][INSPECTABLE_METHODS + 1] = tables[COLOURS][INSPECTABLE_METHODS + 2] = nothing_to_do;
    *factory = &objects[FACTORY];
    return S_OK;
}
